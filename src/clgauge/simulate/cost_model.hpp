#pragma once

#include <array>

#include "clgauge/simulate/launch_totals.hpp"

// From counts to a time. docs/cost-model.md describes it.

namespace clgauge {

/// The parts of a GPU that work side by side.
enum class GpuPart {
  issue,
  fp64,
  integer,
  special,
  banks,
  constants,
  l2,
  memory,
  atomics,
  latency,
  dispatch
};
inline constexpr std::size_t gpu_part_count = static_cast<std::size_t>(GpuPart::dispatch) + 1;

/// Seconds, by GpuPart.
using PartTimes = std::array<double, gpu_part_count>;

/// What each part needs for `counts`, which are the launch's or those of some of its lines.
PartTimes part_times(const LaunchTotals& launch, const Counts& counts, const GpuModel& model);

/// The share of a compute unit's warps that the launch's work-groups can fill.
double occupancy_of(const LaunchTotals& launch, const GpuModel& model);

/// Of one launch, without the time that it takes to start.
Seconds running_time(const LaunchTotals& launch, const Counts& counts, const GpuModel& model);
/// What the launches of a job take to start.
Seconds starting_time(double launches, const GpuModel& model);
Seconds estimated_time(const JobTotals& job, const GpuModel& model);

}  // namespace clgauge
