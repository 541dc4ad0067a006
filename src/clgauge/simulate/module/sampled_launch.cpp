#include "clgauge/simulate/module/sampled_launch.hpp"

#include <llvm/ADT/ScopeExit.h>

#include <cmath>
#include <numbers>

#include "clgauge/simulate/module/checker.hpp"
#include "clgauge/simulate/module/counter.hpp"

namespace clgauge::simulator {
namespace {

/// Gives each work-group once: the first, the last, and then others so that any number of them is spread
/// evenly over the grid.
class GroupOrder {
 public:
  /// With `seeks_faults`, the grid's other corners and the first group's neighbours come early.
  GroupOrder(oclgrind::Size3 grid, bool seeks_faults) : grid_(grid) {
    const oclgrind::Size3 last(grid.x - 1, grid.y - 1, grid.z - 1);
    early_ = {{0, 0, 0}, last};
    if (!seeks_faults) return;
    early_.insert(early_.end(),
                  {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {last.x, 0, 0}, {0, last.y, 0}, {0, 0, last.z}});
  }

  std::size_t size() const { return grid_.x * grid_.y * grid_.z; }

  oclgrind::Size3 next() {
    auto id = drawn_ < early_.size() ? early_[drawn_] : spread(drawn_);
    ++drawn_;
    for (unsigned i = 0; i < 3; ++i) id[i] = std::min(id[i], grid_[i] - 1);
    auto index = id.x + grid_.x * (id.y + grid_.y * id.z);
    if (taken_.contains(index) && drawn_ <= early_.size()) return next();
    while (!taken_.insert(index).second) index = (index + 1) % size();
    return {index, grid_};
  }

 private:
  /// Multiples of irrational numbers never fall in step with a pattern in the grid.
  oclgrind::Size3 spread(std::size_t number) const {
    constexpr std::array ratios{0.6180339887498949, 0.7548776662466927, 0.41421356237309515};
    oclgrind::Size3 id;
    for (unsigned i = 0; i < 3; ++i) {
      const double fraction = std::fmod(ratios.at(i) * static_cast<double>(number), 1.0);
      id[i] = static_cast<std::size_t>(fraction * static_cast<double>(grid_[i]));
    }
    return id;
  }

  oclgrind::Size3 grid_;
  std::vector<oclgrind::Size3> early_;
  std::size_t drawn_ = 0;
  std::set<std::size_t> taken_;
};

/// The first, the last, and one more.
constexpr std::size_t least_groups = 3;

GroupLimits limits_for(const LaunchRequest& request, std::size_t groups_run) {
  // Each work-group samples other rounds, so that together they show what differs from round to round.
  const double place = std::fmod(0.5 + static_cast<double>(groups_run) * std::numbers::inv_sqrt3, 1.0);
  // Counts lose little by a jump. A check sees less, and past a `break` it would see faults that are none.
  if (request.purpose == SimulationPurpose::checking)
    return {{request.budget / 16, INFINITY, place}, std::max(request.budget, 8e6)};
  return {{150e3, 4e6, place}, 12e6};
}

}  // namespace

void run_sample(const oclgrind::KernelInvocation& launch, const LaunchRequest& request,
                LaunchOutcome& outcome, GroupRun*& running) {
  const KernelCode code(*launch.getKernel()->getFunction());
  outcome.lines = code.lines;
  const bool is_check = request.purpose == SimulationPurpose::checking;
  const auto observer = (is_check ? make_checker : make_counter)(launch, code, request, outcome);
  GroupOrder order(launch.getNumGroups(), is_check);
  while (outcome.groups_run < order.size() && !outcome.was_cut_short && !observer->has_seen_enough() &&
         (outcome.groups_run < least_groups || outcome.instructions < request.budget)) {
    GroupRun run(launch, order.next(), code, limits_for(request, outcome.groups_run), *observer);
    running = &run;
    const auto forget = llvm::make_scope_exit([&] { running = nullptr; });
    outcome.was_cut_short = !run.run();
    outcome.skipped_rounds = outcome.skipped_rounds || run.skipped_rounds();
    outcome.instructions += run.instructions();
    ++outcome.groups_run;
  }
}

}  // namespace clgauge::simulator
