#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "clgauge/clgauge.hpp"

// Work follows from the device's facts, so that two runs do the same. A timing can only cut it: see
// variants.hpp.

namespace clgauge::bench {

using benchmark::State;

inline constexpr std::size_t kibibyte = 1024;
inline constexpr std::size_t mebibyte = 1024 * kibibyte;

/// A kernel from a file of kernels/, which the build embeds.
Kernel builtin_kernel(const Fixture& fixture, const std::string& file, const std::string& name,
                      const std::string& options = {});

bool is_cpu(const DeviceInfo& device);
bool in_host_memory(const DeviceInfo& device);
/// Another driver may accept inline PTX, and then abort when it assembles it at the first launch.
bool takes_ptx(const DeviceInfo& device);
inline constexpr const char* needs_ptx = "it needs NVIDIA's PTX.";

/// The vector width that fills a CPU's register with elements of that size.
std::size_t register_lanes(const DeviceInfo& device, std::size_t element_bytes);
/// `wanted`, or the largest power of two that the device allows.
std::size_t group_size(const DeviceInfo& device, std::size_t wanted);

/// The size of a buffer that streams through the caches: a power of two.
std::size_t stream_bytes(const DeviceInfo& device);
/// A power of two, above 1 where very little memory marks an embedded device or a simulator.
std::size_t slowness(const DeviceInfo& device);
/// What all compute units together are given, from the amount for one of a GPU and one of a CPU.
std::size_t amount_of_work(const DeviceInfo& device, std::size_t for_gpu_unit, std::size_t for_cpu_unit);

/// "64KiB", for a row's name.
std::string size_name(std::size_t bytes);

/// Has the row measure power and energy too, in the first process.
void meter_energy(Fixture& fixture);

/// What the rows of one process share, because it is slow to make: one of each type for a context.
template <class T>
T& shared_in_process(Fixture& fixture) {
  // Never destroyed: by then a driver may have shut down.
  static auto& kept = *new std::pair<cl::Context, std::unique_ptr<T>>;
  if (!kept.second || kept.first() != fixture.session().context()()) {
    kept = {fixture.session().context(), nullptr};
    kept.second = std::make_unique<T>(fixture);
  }
  return *kept.second;
}

}  // namespace clgauge::bench
