#include "clgauge/simulate/module/loop_skipper.hpp"

#include <algorithm>

namespace clgauge::simulator {
namespace {

/// Three show that the steps are equal.
constexpr std::size_t snapshots_needed = 3;
/// Enough to cross a cache line four bytes at a time.
constexpr double most_sampled_rounds = 32;
/// A fault at the edge of a buffer is in the last of these.
constexpr std::int64_t final_rounds = 2;

std::int64_t wrapping_difference(std::int64_t left, std::int64_t right) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(left) - static_cast<std::uint64_t>(right));
}

}  // namespace

LoopSkipper::LoopSkipper(const KernelCode& code, std::size_t warps, SkippingRules rules)
    : code_(code),
      rules_(rules),
      schedules_(code.loops.size()),
      progress_(warps, std::vector<Progress>(code.loops.size())) {
  for (const auto& loop : code.loops) {
    auto& counters = counters_.emplace_back();
    for (const auto& phi : code.operations[loop.first].instruction->getParent()->phis()) {
      for (const auto& value : phi.incoming_values()) {
        if (phi.getType()->isIntOrPtrTy() && loop.holds(code.id_of(value)) &&
            !llvm::is_contained(counters, value))
          counters.push_back(value);
      }
    }
  }
}

double LoopSkipper::weight(std::uint32_t loop, std::uint32_t warp) const {
  double product = 1;
  for (; loop != none; loop = code_.loops[loop].parent) product *= progress_[warp][loop].weight;
  return product;
}

LoopSkipper::Snapshot LoopSkipper::take_snapshot(std::uint32_t loop, Lanes lanes,
                                                 std::span<oclgrind::WorkItem* const> items) const {
  const auto* const test = code_.loops[loop].exit_test;
  const auto width = counters_[loop].size() + 1;
  Snapshot snapshot(warp_size * width);
  for_each_lane(lanes, [&](std::uint32_t lane) {
    const auto value_of = [&](const llvm::Value* value) { return items[lane]->getOperand(value).getSInt(); };
    snapshot[lane * width] =
        wrapping_difference(value_of(test->getOperand(0)), value_of(test->getOperand(1)));
    for (std::size_t i = 1; i < width; ++i) snapshot[lane * width + i] = value_of(counters_[loop][i - 1]);
  });
  return snapshot;
}

std::int64_t LoopSkipper::rounds_left(std::uint32_t loop, Progress& progress) const {
  const auto& snapshots = progress.snapshots;
  progress.steps.assign(snapshots[0].size(), 0);
  for (std::size_t i = 0; i < progress.steps.size(); ++i) {
    const auto step = wrapping_difference(snapshots[2][i], snapshots[1][i]);
    if (step == wrapping_difference(snapshots[1][i], snapshots[0][i])) progress.steps[i] = step;
  }
  double fewest = 1e15;
  for_each_lane(progress.watched_lanes, [&](std::uint32_t lane) {
    const auto test = lane * (counters_[loop].size() + 1);
    const auto step = static_cast<double>(progress.steps[test]);
    fewest = std::min(fewest, step == 0 ? 0 : -static_cast<double>(snapshots[2][test]) / step);
  });
  return static_cast<std::int64_t>(std::max(fewest, 0.0));
}

void LoopSkipper::skip(std::uint32_t loop, const Progress& progress, std::int64_t rounds, Lanes lanes,
                       std::span<oclgrind::WorkItem* const> items) const {
  const auto width = counters_[loop].size() + 1;
  for_each_lane(lanes, [&](std::uint32_t lane) {
    for (std::size_t i = 1; i < width; ++i) {
      auto value = items[lane]->getOperand(counters_[loop][i - 1]);
      value.setUInt(value.getUInt() + static_cast<std::uint64_t>(progress.steps[lane * width + i]) * rounds);
    }
  });
}

bool LoopSkipper::start_round(std::uint32_t loop, std::uint32_t warp, bool is_first, Lanes lanes,
                              std::span<oclgrind::WorkItem* const> items, double spent) {
  auto& progress = progress_[warp][loop];
  if (is_first) progress = {.spent_at_start = spent};
  const auto& shape = code_.loops[loop];
  if (is_first || shape.exit_test == nullptr) return false;
  const auto round = ++progress.round;

  auto& schedule = schedules_[loop];
  const double allowance = shape.parent == none ? rules_.allowance : rules_.allowance / 4;
  const double cost = spent - progress.spent_at_start;
  if (schedule.sampled_rounds == 0 &&
      cost > (shape.is_counted ? allowance : rules_.allowance_with_other_exits)) {
    // At least the rounds that share a branch, or that branch would weigh too much or nothing.
    const auto affordable = std::clamp(allowance / cost * static_cast<double>(round),
                                       std::max<double>(shape.unrolling, 2), most_sampled_rounds);
    schedule = {round + 1, static_cast<std::int64_t>(std::bit_floor(static_cast<unsigned>(affordable)))};
  }
  if (round < schedule.first_watched_round) return false;

  if (progress.sample_start >= 0) {
    if (round == progress.sample_start) progress.weight = progress.sample_weight;
    if (round < progress.sample_start + schedule.sampled_rounds) return false;
    skip(loop, progress, progress.rounds_to_skip_later, lanes, items);
    progress.weight = 1;
    progress.sample_start = -1;
    return true;
  }
  if (std::exchange(progress.watched_lanes, lanes) != lanes) progress.snapshots.clear();
  progress.snapshots.push_back(take_snapshot(loop, lanes, items));
  if (progress.snapshots.size() < snapshots_needed) return false;

  // One round after the jump fills the cache, and stands only for itself.
  const auto skipped = rounds_left(loop, progress) - 1 - schedule.sampled_rounds - final_rounds;
  progress.snapshots.clear();
  if (skipped < schedule.sampled_rounds) return false;
  const auto before = static_cast<std::int64_t>(rules_.place * static_cast<double>(skipped));
  skip(loop, progress, before, lanes, items);
  progress.rounds_to_skip_later = skipped - before;
  progress.sample_start = round + 1;
  progress.sample_weight = 1 + static_cast<double>(skipped) / static_cast<double>(schedule.sampled_rounds);
  return true;
}

}  // namespace clgauge::simulator
