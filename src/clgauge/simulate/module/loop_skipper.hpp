#pragma once

#include "clgauge/simulate/module/observer.hpp"

namespace clgauge::simulator {

struct SkippingRules {
  /// A loop is left whole if it ends within about this many instructions of the work-group.
  double allowance = 0;
  /// The same for a loop that has other ways out, which a jump may pass over.
  double allowance_with_other_exits = 0;
  /// Where the sampled rounds lie among those that are left out, from 0 to 1.
  double place = 0.5;
};

/// Shortens the long loops of one work-group. Where a loop's exit test moves by equal steps, its counters are
/// moved on to a round in between. A few rounds run there and stand for all that are left out, and then the
/// counters are moved on to the last rounds.
class LoopSkipper {
 public:
  LoopSkipper(const KernelCode& code, std::size_t warps, SkippingRules rules);

  /// Call it when a warp is about to start a round. `spent` is the work-group's instructions so far. Returns
  /// whether rounds were left out.
  bool start_round(std::uint32_t loop, std::uint32_t warp, bool is_first, Lanes lanes,
                   std::span<oclgrind::WorkItem* const> items, double spent);
  double weight(std::uint32_t loop, std::uint32_t warp) const;

 private:
  /// The same for all warps, so that they agree on the barriers in the loop.
  struct Schedule {
    std::int64_t first_watched_round = INT64_MAX;
    std::int64_t sampled_rounds = 0;
  };
  /// For each lane: the exit test's difference, and then the next value of each counter.
  using Snapshot = std::vector<std::int64_t>;
  struct Progress {
    std::int64_t round = 0;
    double spent_at_start = 0;
    std::vector<Snapshot> snapshots{};
    Lanes watched_lanes = 0;
    /// Of each value in a snapshot. 0 where it does not move by equal steps.
    Snapshot steps{};
    std::int64_t sample_start = -1;
    double sample_weight = 1;
    std::int64_t rounds_to_skip_later = 0;
    double weight = 1;
  };

  Snapshot take_snapshot(std::uint32_t loop, Lanes lanes, std::span<oclgrind::WorkItem* const> items) const;
  /// The fewest of any lane. 0 if that cannot be told.
  std::int64_t rounds_left(std::uint32_t loop, Progress& progress) const;
  void skip(std::uint32_t loop, const Progress& progress, std::int64_t rounds, Lanes lanes,
            std::span<oclgrind::WorkItem* const> items) const;

  const KernelCode& code_;
  SkippingRules rules_;
  /// By loop: the integers and pointers that a round hands to the next.
  std::vector<std::vector<const llvm::Value*>> counters_;
  std::vector<Schedule> schedules_;
  /// By warp, then by loop.
  std::vector<std::vector<Progress>> progress_;
};

}  // namespace clgauge::simulator
