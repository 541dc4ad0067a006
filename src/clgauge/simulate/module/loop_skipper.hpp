#pragma once

#include "clgauge/simulate/module/observer.hpp"

namespace clgauge::simulator {

/// Shortens the long loops of one work-group. Where a loop's exit test moves by equal steps, its counters are
/// moved on to the middle round. A few rounds run there and stand for all that are left out, and then the
/// counters are moved on to the last rounds.
class LoopSkipper {
 public:
  /// A loop is left whole if it ends within about `allowance` instructions of the work-group.
  LoopSkipper(const KernelCode& code, std::size_t warps, double allowance);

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
  double allowance_;
  /// By loop: the integers and pointers that a round hands to the next.
  std::vector<std::vector<const llvm::Value*>> counters_;
  std::vector<Schedule> schedules_;
  /// By warp, then by loop.
  std::vector<std::vector<Progress>> progress_;
};

}  // namespace clgauge::simulator
