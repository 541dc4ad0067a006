#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/core/settings.hpp"
#include "clgauge/spec/formula.hpp"
#include "clgauge/spec/limits.hpp"
#include "clgauge/spec/space_index.hpp"

namespace clgauge {

/// One value for each parameter.
using Configuration = Settings;

struct Parameter {
  std::string name;
  /// At least one.
  std::vector<Setting> values;
};

/// The configurations that satisfy every constraint, ordered with the last parameter varying fastest.
/// Members throw InputError where a constraint cannot be evaluated, or a walk takes more than `max_steps`.
class SearchSpace {
 public:
  /// The constraints may use the `sizes` too. `place` starts the messages that concern no one constraint.
  SearchSpace(std::string place, std::vector<Parameter> parameters, std::vector<Formula> constraints,
              Settings sizes = {}, std::uint64_t max_steps = max_search_steps);

  const std::string& place() const { return place_; }
  const std::vector<Parameter>& parameters() const { return parameters_; }
  /// Before the constraints.
  double combinations() const;

  /// Empty if there are no parameters. Where the first lies too deep to be found, a valid one from a fixed
  /// seed. Throws, naming the constraint at fault, if none is valid.
  Configuration first() const;
  /// The order of the names does not matter.
  bool contains(const Configuration& configuration) const;

  Configuration configuration_at(const SpaceIndex& point) const;
  /// Nothing unless each parameter has one of its values. The constraints are not applied.
  std::optional<SpaceIndex> point_of(const Configuration& configuration) const;

  struct Factor;
  /// The sets of parameters that no constraint ties to each other. The space is their product.
  std::vector<Factor> factors() const;

 private:
  friend class SpaceWalk;

  std::size_t position_of(const std::string& name) const;
  [[noreturn]] void throw_out_of_steps(const Formula* last_reached) const;

  std::string place_;
  std::vector<Parameter> parameters_;
  std::vector<Formula> constraints_;
  Settings sizes_;
  std::uint64_t max_steps_;
};

struct SearchSpace::Factor {
  SearchSpace space;
  /// Of its parameters, among those of the whole.
  std::vector<std::size_t> positions;
};

}  // namespace clgauge
