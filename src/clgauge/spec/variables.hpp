#pragma once

#include <string>
#include <vector>

#include "clgauge/spec/field.hpp"
#include "clgauge/spec/search_space.hpp"

namespace clgauge {

/// A size or a parameter. Each formula gives one value, or a list of them.
struct Variable {
  std::string name;
  std::string place;
  std::vector<Formula> formulas;
};

struct Variables {
  std::vector<Variable> sizes;
  std::vector<Variable> parameters;
};

/// Reads `sizes` and `parameters`, then applies the texts of --set.
Variables read_variables(const Field& root, const std::vector<std::string>& assignments);

/// One member of `parameters`, whose expressions may use the `sizes`.
Variable read_parameter(const Field& field, const std::vector<std::string>& sizes);

/// Applies one text of --set. `root` names the file in messages.
void assign_variable(Variables& variables, const std::string& assignment, const Field& root);

std::vector<std::string> names_of(const std::vector<Variable>& variables);

/// The last size varies fastest.
std::vector<Settings> size_combinations(const std::vector<Variable>& sizes);
Parameter evaluate_parameter(const Variable& parameter, const Settings& sizes);
/// With the repeats, so that each value keeps its place in the list at all sizes.
std::vector<Setting> listed_parameter_values(const Variable& parameter, const Settings& sizes);
/// Whether one of its formulas uses a size.
bool follows_sizes(const Variable& variable);

/// What arguments may know of a launch: local_x, groups and the like.
Settings launch_settings(const Extent& global, const Extent& local);
std::vector<std::string> launch_names();

}  // namespace clgauge
