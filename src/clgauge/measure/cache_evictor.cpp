#include "clgauge/measure/cache_evictor.hpp"

#include <algorithm>

#include "clgauge/opencl/kernel.hpp"

namespace clgauge {
namespace {

// Reads, because dirty lines would be written back during the timed run. Scrambled, because some devices
// compress regular data.
constexpr const char* evictor_source = R"(
kernel void scramble(global uint4* data) {
  uint4 bits = ((uint)get_global_id(0) * 4 + (uint4)(1, 2, 3, 4)) * 0x9E3779B1u;
  data[get_global_id(0)] = ((bits ^ bits >> 15) * 0x85EBCA77u) | 1u;
}

kernel void evict(global const uint4* data, global uint* never_written) {
  uint4 bits = data[get_global_id(0)];
  if ((bits.x & bits.y & bits.z & bits.w) == 0) *never_written = 1;
}
)";

// Drivers understate their caches (an H100's 50 MB as 4 MiB), hence the floor.
std::size_t eviction_bytes(const DeviceInfo& device) {
  const auto wanted = std::max<std::uint64_t>(4 * device.cache_bytes, 256U << 20U);
  return std::bit_floor(std::min({wanted, device.max_allocation_bytes, device.global_memory_bytes / 8}));
}

}  // namespace

std::function<void()> make_cache_evictor(const Session& session) {
  const auto source = Source::from_text(evictor_source, "cache_evictor");
  const Buffer<cl_uint4> data(session, eviction_bytes(session.info()) / sizeof(cl_uint4));
  launch(session, source, "scramble", data.size(), data);
  const auto evict =
      Kernel(session, source, "evict").args(data, Buffer<cl_uint>(session, 1)).over(data.size());
  return [evict] { evict.enqueue(); };
}

}  // namespace clgauge
