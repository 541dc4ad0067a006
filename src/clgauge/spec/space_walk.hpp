#pragma once

#include <cstdint>
#include <vector>

#include "clgauge/core/generator.hpp"
#include "clgauge/spec/search_space.hpp"
#include "clgauge/spec/space_index.hpp"

namespace clgauge {

/// A depth-first pass over a space, which applies each constraint as soon as its parameters have values.
/// The space must outlive it.
class SpaceWalk {
 public:
  explicit SpaceWalk(const SearchSpace& space);

  enum class Stop { found, ended, out_of_steps };
  /// Goes on to the next valid point, until steps() reaches `step_limit`. It can be called again after that.
  Stop advance(std::uint64_t step_limit);
  /// Whether there is a next one. Throws InputError if it is over the space's limit of steps away.
  bool advance();
  const SpaceIndex& point() const { return point_; }
  std::uint64_t steps() const { return steps_; }

  // These two leave the walk where it is.
  bool accepts(const SpaceIndex& point);
  /// One descent by random choices. Returns 0 at a dead end, and otherwise the product of the choices that it
  /// had: the mean of many is the number of valid points (Knuth's estimator).
  double draw(Generator& generator, SpaceIndex& point);

  /// After a pass that found nothing: blames the constraint that was reached and never satisfied.
  [[noreturn]] void throw_empty() const;

 private:
  struct Check {
    const Formula* constraint;
    std::vector<expr::Value> values;
    /// Pairs of an index into `values` and the level that supplies it.
    std::vector<std::pair<std::size_t, std::size_t>> inputs;
    bool reached = false;
    /// A copy, ahead of its turn. It may come before its guard, so an error in it counts for nothing.
    bool is_early = false;
  };
  struct Level {
    std::vector<expr::Value> values;
    /// The positions of the values that pass `own_checks`, in rising order.
    std::vector<std::uint32_t> options;
    std::size_t next_option = 0;
    /// Those that use only this parameter, and those that use earlier ones too.
    std::vector<Check> own_checks, joint_checks;
  };

  void add(const Formula& constraint);
  bool sift();
  bool passes(std::vector<Check>& checks, const SpaceIndex& point);

  const SearchSpace* space_;
  std::vector<Level> levels_;
  std::vector<Check> fixed_checks_;
  SpaceIndex point_;
  std::size_t depth_ = 0;
  bool has_options_ = false;
  bool ended_ = false;
  const Formula* last_reached_ = nullptr;
  std::uint64_t steps_ = 0;
};

}  // namespace clgauge
