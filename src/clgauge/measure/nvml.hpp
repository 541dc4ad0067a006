#pragma once

#include <optional>
#include <string>

#include "clgauge/core/device_info.hpp"

namespace clgauge {

/// A device as NVIDIA's management library sees it. The library is loaded at run time, and any reading may be
/// missing.
class Nvml {
 public:
  /// Whether the library is installed, and has a driver to talk to.
  static bool is_available();
  /// Nothing without the library, or if it does not know the device.
  static std::optional<Nvml> of(const DeviceInfo& device);

  /// Since the driver was loaded. It advances only now and then.
  std::optional<double> energy_joules() const;
  /// Why the clocks are being held down, or empty.
  std::string throttling() const;

  enum class ClockDomain : unsigned { cores = 1, memory = 2 };
  std::optional<unsigned> clock_mhz(ClockDomain domain) const;
  std::optional<unsigned> max_clock_mhz(ClockDomain domain) const;

  std::optional<unsigned> fp32_lanes() const;
  std::optional<unsigned> memory_bus_bits() const;
  std::optional<unsigned> pcie_generation() const;
  std::optional<unsigned> pcie_lanes() const;
  /// 90 for 9.0.
  std::optional<int> compute_capability() const;

 private:
  explicit Nvml(void* handle) : handle_(handle) {}

  void* handle_;
};

}  // namespace clgauge
