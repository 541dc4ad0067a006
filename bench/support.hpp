#pragma once

#include <cstdint>
#include <string>

#include "clgauge/clgauge.hpp"

namespace clgauge::bench {

using benchmark::State;

/// A file of kernels/, which the build embeds.
Source embedded(const std::string& file);

/// The size of a buffer that streams through the caches: a power of two. It follows from the device's facts
/// alone, never from a timing, so that two runs do the same work.
std::size_t stream_bytes(const DeviceInfo& device);

/// Made on the device, where gigabytes take no time. Element i is noise(i, seed).
Buffer<float> noise_buffer(Fixture& fixture, std::size_t count, std::uint32_t seed);

inline float noise(std::size_t index, std::uint32_t seed) {
  auto bits = (static_cast<std::uint32_t>(index) + seed * 0x632BE5ABU) * 0x9E3779B1U;
  bits = (bits ^ bits >> 15U) * 0x85EBCA77U;
  return static_cast<float>(static_cast<std::int32_t>((bits ^ bits >> 13U) >> 8U)) * 0x1p-24F;
}

/// The launch with the local size that is fastest in a brief trial. Measure it afresh: the trial's best is
/// lucky.
Launch with_fastest_local(const Launch& launch);

}  // namespace clgauge::bench
