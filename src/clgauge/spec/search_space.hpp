#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "clgauge/core/settings.hpp"
#include "clgauge/spec/formula.hpp"
#include "clgauge/spec/limits.hpp"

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

  const std::vector<Parameter>& parameters() const { return parameters_; }

  /// Empty if there are no parameters. Throws, naming the constraint at fault, if none is valid.
  Configuration first() const;
  /// Throws like first(), and if there are more than `max_configurations`.
  std::vector<Configuration> all() const;
  /// The order of the names does not matter.
  bool contains(const Configuration& configuration) const;

 private:
  class Walk;

  std::string place_;
  std::vector<Parameter> parameters_;
  std::vector<Formula> constraints_;
  Settings sizes_;
  std::uint64_t max_steps_;
};

}  // namespace clgauge
