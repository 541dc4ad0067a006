#pragma once

#include "clgauge/simulate/gpu_model.hpp"
#include "clgauge/simulate/simulation.hpp"

namespace clgauge {

/// A sample's counts, scaled to the whole launch.
struct LaunchTotals {
  std::string step;
  double repeats = 1;
  double groups = 0;
  std::size_t group_size = 0;
  std::size_t local_bytes = 0;
  /// Of the misses in the first cache, the share that the second cannot serve.
  double memory_share = 0;
  /// How much longer than the mean the slowest work-group waits.
  double slowest_group = 1;
  std::map<FileLine, Counts> by_line{};

  Counts sum() const;
};

using JobTotals = std::vector<LaunchTotals>;

/// With `only_group`, that one of the sample stands for all but the launch's first and last.
JobTotals totals_of(const Simulation& simulation, const GpuModel& model,
                    std::optional<std::size_t> only_group = {});

/// Over all the job's launches.
std::map<FileLine, Counts> counts_by_line(const JobTotals& job);

/// How many work-groups of the largest sample are neither first nor last. 0 if every launch ran whole.
std::size_t sampled_groups(const Simulation& simulation);

}  // namespace clgauge
