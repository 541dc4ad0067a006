#include "bench/support.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace clgauge::bench {

Source embedded(const std::string& file) {
  static const std::map<std::string, const char*> sources{
#include "embedded_kernels.inc"
  };
  return Source::from_text(sources.at(file), file);
}

// A GPU understates its cache, and needs gigabytes before the start and end of a launch stop mattering.
std::size_t stream_bytes(const DeviceInfo& device) {
  constexpr std::uint64_t mebibyte = 1U << 20U;
  const bool in_host_memory = device.shares_host_memory || device.type == DeviceType::cpu;
  const auto wanted = in_host_memory ? std::max(256 * mebibyte, 8 * device.cache_bytes) : 2048 * mebibyte;
  return std::bit_floor(
      std::min({wanted, 2048 * mebibyte, device.max_allocation_bytes, device.global_memory_bytes / 8}));
}

Buffer<float> noise_buffer(Fixture& fixture, std::size_t count, std::uint32_t seed) {
  auto buffer = fixture.buffer<float>(count);
  launch(fixture.kernel(embedded("noise.cl"), "fill_noise"), count, buffer, seed);
  return buffer;
}

Launch with_fastest_local(const Launch& launch) {
  const MeasureOptions brief{.min_warm_up = {}, .min_time = {}, .max_time = Seconds(0.01), .max_samples = 5};
  auto fastest = launch;
  auto best_time = measure(launch, {}, brief).median;
  for (const std::size_t size : {128U, 512U, 1024U}) {
    try {
      const auto time = measure(launch.local(size), {}, brief).median;
      // Noise alone should not change the choice from run to run.
      if (time > 0.998 * best_time) continue;
      best_time = time;
      fastest = launch.local(size);
    } catch (const GridError&) {
      break;
    }
  }
  return fastest;
}

}  // namespace clgauge::bench
