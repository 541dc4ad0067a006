#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

enum class DeviceType { accelerator, gpu, cpu, other };

std::string to_string(DeviceType type);

struct SvmCapabilities {
  bool coarse_grain_buffer = false;
  bool fine_grain_buffer = false;
  bool fine_grain_system = false;
  bool atomics = false;
};

/// What the driver says of a device. Drivers misreport the clock, the cache and the timer's resolution.
struct DeviceInfo {
  /// Among the devices of all platforms.
  std::size_t index = 0;
  std::size_t platform_index = 0;
  std::size_t index_in_platform = 0;

  std::string name;
  std::string vendor;
  DeviceType type = DeviceType::other;
  std::string platform;
  std::string driver;
  std::string opencl_version;
  std::string opencl_c_version;
  /// "0000:3b:00.0", or empty.
  std::string pci_address;
  bool available = false;
  bool has_compiler = false;

  std::size_t compute_units = 0;
  /// 0 where the driver does not know.
  std::size_t clock_mhz = 0;
  std::size_t float_vector_width = 0;
  std::uint64_t global_memory_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t cache_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  std::size_t buffer_alignment_bytes = 0;
  bool shares_host_memory = false;
  bool has_images = false;
  std::size_t max_group_size = 0;
  std::array<std::size_t, 3> max_group_extent{};
  SvmCapabilities svm;
  std::chrono::nanoseconds timer_resolution{};
  std::vector<std::string> extensions;
  /// "AMD Radeon RX 7900 XTX", where `name` is only the chip's, "gfx1100". Empty for other vendors.
  std::string board_name{};

  bool usable() const { return available && has_compiler; }
  bool has_extension(std::string_view extension) const;
};

/// "NVIDIA H100 80GB HBM3 (gpu 0:0, NVIDIA CUDA, driver 580.178)". A board name is the first in brackets.
std::string to_string(const DeviceInfo& device);

}  // namespace clgauge
