#include "clgauge/simulate/launch_totals.hpp"

#include <algorithm>

namespace clgauge {
namespace {

/// The launch's first and last work-group stand only for themselves.
constexpr std::size_t edge_groups = 2;

bool is_sampled(const SimulatedLaunch& launch) {
  return (launch.outcome.groups.size() < launch.groups() || launch.outcome.skipped_rounds) &&
         launch.outcome.groups.size() > edge_groups;
}

/// How many work-groups each of the sample stands for.
std::vector<double> group_weights(const SimulatedLaunch& launch, std::optional<std::size_t> only_group) {
  const auto count = launch.outcome.groups.size();
  const auto all = static_cast<double>(launch.groups());
  if (!is_sampled(launch)) return std::vector(count, all / static_cast<double>(count));
  std::vector weights(count, only_group ? 0 : (all - edge_groups) / static_cast<double>(count - edge_groups));
  std::fill_n(weights.begin(), edge_groups, 1);
  if (only_group) weights[edge_groups + *only_group % (count - edge_groups)] = all - edge_groups;
  return weights;
}

/// The sums over all work-groups, and their mean span.
std::map<std::uint64_t, BufferUse> buffer_uses(const SimulatedLaunch& launch,
                                               const std::vector<double>& weights) {
  std::map<std::uint64_t, BufferUse> uses;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (const auto& use : launch.outcome.groups[i].buffers) {
      auto& all = uses[use.buffer];
      all.size_bytes = use.size_bytes;
      all.read_bytes += std::min(use.read_bytes, use.size_bytes) * weights[i];
      all.written_bytes += std::min(use.written_bytes, use.size_bytes) * weights[i];
      all.span_bytes += use.span_bytes * weights[i] / static_cast<double>(launch.groups());
    }
  }
  return uses;
}

/// The share of a working set that the second cache cannot keep.
double uncached_share(double bytes, const GpuModel& model) {
  return std::clamp((bytes - model.l2_bytes) / (model.l2_upper_bytes - model.l2_bytes), 0.0, 1.0);
}

/// A byte comes from memory once, unless the job's data fit in the cache from its last run. Where work-groups
/// share it, it comes again only if they range over more than the cache holds.
double bytes_from_memory(const BufferUse& use, double working_set, const GpuModel& model) {
  const double missed_again = std::max(0.0, 1 - model.l2_bytes / std::max(use.span_bytes, 1.0));
  double bytes = 0;
  for (const double touched : {use.read_bytes, use.written_bytes}) {
    const double once = std::min(touched, use.size_bytes);
    bytes += once * uncached_share(working_set, model) + (touched - once) * missed_again;
  }
  return bytes;
}

/// Of all passes of global atomics, the share that falls on one block of memory. It is the chance that two
/// passes from different work-groups meet.
double hottest_block_share(const std::vector<GroupCounts>& groups) {
  std::map<std::uint64_t, double> by_block;
  double all = 0;
  double pairs = 0;
  double meeting_pairs = 0;
  for (const auto& group : groups) {
    double own = 0;
    for (const auto& [block, passes] : group.atomic_passes) {
      meeting_pairs += by_block[block] * passes;
      by_block[block] += passes;
      own += passes;
    }
    pairs += all * own;
    all += own;
  }
  if (pairs > 0) return meeting_pairs / pairs;
  double most = 0;
  for (const auto& entry : by_block) most = std::max(most, entry.second);
  return all > 0 ? most / all : 0;
}

double waiting_cycles(const GroupCounts& group, const GpuModel& model) {
  double cycles = 0;
  for (const auto& [line, counts] : group.by_line)
    cycles += counts.wait_cycles + counts.wait_misses * model.l2_latency.count() * model.cycles;
  return cycles;
}

LaunchTotals launch_totals_of(const SimulatedLaunch& launch, const std::vector<double>& weights,
                              double working_set, const GpuModel& model) {
  LaunchTotals totals{launch.step, launch.repeats, static_cast<double>(launch.groups()), launch.local.total(),
                      launch.local_bytes};
  double mean_wait = 0;
  double longest_wait = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const auto& group = launch.outcome.groups[i];
    for (const auto& [line, counts] : group.by_line)
      totals.by_line[launch.outcome.lines[line]].add(counts, weights[i]);
    mean_wait += waiting_cycles(group, model) * weights[i] / totals.groups;
    longest_wait = std::max(longest_wait, waiting_cycles(group, model));
  }
  if (mean_wait > 0) totals.slowest_group = longest_wait / mean_wait;

  double memory_bytes = 0;
  for (const auto& [buffer, use] : buffer_uses(launch, weights))
    memory_bytes += bytes_from_memory(use, working_set, model);
  const auto sum = totals.sum();
  const double hot_share = hottest_block_share(launch.outcome.groups);
  for (auto& [line, counts] : totals.by_line) {
    if (sum.first_bursts > 0) counts.memory_bytes = memory_bytes * counts.first_bursts / sum.first_bursts;
    counts.serial_atomic_passes = counts.global_atomic_passes * hot_share;
  }
  const double missed_bytes = (sum.l2_sectors + sum.global_atomic_passes) * sector_bytes;
  if (missed_bytes > 0) totals.memory_share = std::min(memory_bytes / missed_bytes, 1.0);
  return totals;
}

}  // namespace

Counts LaunchTotals::sum() const {
  Counts all;
  for (const auto& entry : by_line) all.add(entry.second);
  return all;
}

JobTotals totals_of(const Simulation& simulation, const GpuModel& model,
                    std::optional<std::size_t> only_group) {
  std::map<std::uint64_t, double> touched;
  for (const auto& launch : simulation.launches) {
    for (const auto& [buffer, use] : buffer_uses(launch, group_weights(launch, {}))) {
      const double bytes = std::max(use.read_bytes, use.written_bytes);
      touched[buffer] = std::min(touched[buffer] + bytes * launch.repeats, use.size_bytes);
    }
  }
  double working_set = 0;
  for (const auto& entry : touched) working_set += entry.second;

  JobTotals totals;
  for (const auto& launch : simulation.launches)
    totals.push_back(launch_totals_of(launch, group_weights(launch, only_group), working_set, model));
  return totals;
}

std::map<FileLine, Counts> counts_by_line(const JobTotals& job) {
  std::map<FileLine, Counts> by_line;
  for (const auto& launch : job) {
    for (const auto& [line, counts] : launch.by_line) by_line[line].add(counts, launch.repeats);
  }
  return by_line;
}

std::size_t sampled_groups(const Simulation& simulation) {
  std::size_t most = 0;
  for (const auto& launch : simulation.launches) {
    if (is_sampled(launch)) most = std::max(most, launch.outcome.groups.size() - edge_groups);
  }
  return most;
}

}  // namespace clgauge
