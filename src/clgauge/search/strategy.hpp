#pragma once

#include <cmath>
#include <deque>
#include <memory>
#include <set>

#include <array>
#include "clgauge/search/space.hpp"

namespace clgauge {

/// The cost of a point that failed.
inline constexpr double failed_cost = HUGE_VAL;

struct Observation {
  SpaceIndex point;
  /// A time, in any unit.
  double cost = failed_cost;
};

/// Decides what to try next. To keep the builds parallel, it may be asked several times before it is told.
class Strategy {
 public:
  struct Setup {
    /// It must outlive the strategy.
    const Space& space;
    std::uint64_t seed = 0;
    /// Valid points that did well elsewhere, the most promising first.
    std::vector<SpaceIndex> hints{};
  };

  explicit Strategy(const Setup& setup);
  virtual ~Strategy() = default;

  /// A point that it has neither given nor been told of. Nothing once the space is used up.
  std::optional<SpaceIndex> ask();
  /// Also of points that it did not propose: the baseline, and those in the journal.
  void tell(const Observation& observation);
  /// Whether results change its proposals, so that it should not be asked far ahead of them.
  virtual bool learns() const { return true; }

 protected:
  /// A new point. Without one, ask() takes the next in the space's order.
  virtual std::optional<SpaceIndex> propose() = 0;
  virtual void learn(const Observation& /*observation*/) {}

  bool is_new(const SpaceIndex& point) const { return !taken_.contains(point); }
  // Each gives a new point, or nothing if it finds none quickly.
  std::optional<SpaceIndex> random_point();
  std::optional<SpaceIndex> random_neighbour(const SpaceIndex& point);
  /// A hint, or else a random point.
  std::optional<SpaceIndex> initial_point();

  const Space& space() const { return space_; }
  Generator& generator() { return generator_; }
  bool has_hints() const { return !hints_.empty(); }
  /// Given, and not yet told.
  const std::set<SpaceIndex>& pending() const { return pending_; }

 private:
  const Space& space_;
  Generator generator_;
  std::deque<SpaceIndex> hints_;
  std::set<SpaceIndex> taken_;
  std::set<SpaceIndex> pending_;
  std::function<std::optional<SpaceIndex>()> next_in_order_;
  bool is_nearly_used_up_ = false;
};

using MakeStrategy = std::unique_ptr<Strategy> (*)(const Strategy::Setup& setup);

/// `covers_space` is for "auto", which is also the meaning of no name. Throws InputError for an unknown one.
std::pair<std::string, MakeStrategy> choose_strategy(const std::string& name, bool covers_space);

// Each name has a function make_NAME, in a file of this folder.
#define CLGAUGE_STRATEGIES(X) \
  X(annealing)                \
  X(exhaustive)               \
  X(genetic)                  \
  X(model)                    \
  X(random)

#define CLGAUGE_DECLARE(name) std::unique_ptr<Strategy> make_##name(const Strategy::Setup& setup);
CLGAUGE_STRATEGIES(CLGAUGE_DECLARE)
#undef CLGAUGE_DECLARE

#define CLGAUGE_ENTRY(name) std::pair{#name, &make_##name},
inline constexpr std::array strategies{CLGAUGE_STRATEGIES(CLGAUGE_ENTRY)};
#undef CLGAUGE_ENTRY

}  // namespace clgauge
