#pragma once

#include <algorithm>
#include <cmath>

#include "clgauge/results/counts.hpp"

namespace clgauge {

/// What one compute unit can hold at once. No profile measures these, so they are those of NVIDIA's large
/// GPUs.
inline constexpr double warps_per_unit = 64;
inline constexpr double groups_per_unit = 32;
inline constexpr double registers_per_unit = 65536;

inline double warps_in(std::size_t group_size) {
  return std::ceil(static_cast<double>(group_size) / warp_size);
}

/// The work-groups that a compute unit holds at once. Their local memory comes out of its first cache.
inline double resident_groups(std::size_t group_size, std::size_t local_bytes, double l1_bytes,
                              std::size_t registers = 1) {
  constexpr double local_share_of_l1 = 228.0 / 256;
  constexpr double reserved_local_bytes = 1024;
  const double by_local_memory =
      l1_bytes * local_share_of_l1 / (static_cast<double>(local_bytes) + reserved_local_bytes);
  // A work-item's registers come in eights.
  const double by_registers =
      registers_per_unit / (std::ceil(static_cast<double>(registers) / 8) * 8 * warp_size);
  const double by_warps = std::min(warps_per_unit, by_registers) / warps_in(group_size);
  return std::max(1.0, std::floor(std::min({groups_per_unit, by_warps, by_local_memory})));
}

}  // namespace clgauge
