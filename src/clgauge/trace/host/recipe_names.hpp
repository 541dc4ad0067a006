#pragma once

#include <set>

#include "clgauge/results/json.hpp"
#include "clgauge/spec/field.hpp"
#include "clgauge/trace/wire/records.hpp"

namespace clgauge {

/// What a recipe's expressions may name in one launch: its scalar arguments, its macros, own_NAME for the
/// program's value of a parameter, and own_global_x and the like.
class RecipeNames {
 public:
  /// `arguments` are the captured spec's.
  RecipeNames(const Json& arguments, const Settings& macros, const layer::Shape& shape,
              std::vector<std::string> parameters);

  /// Without the parameters.
  const Settings& values() const { return values_; }
  std::vector<std::string> constants() const;
  std::vector<std::string> with_parameters() const;

  void note_use(std::span<const Formula> formulas) { add_names_read(used_, formulas); }
  bool is_used(const std::string& name) const { return used_.contains(name); }
  /// For a spec: the scalar arguments, and the other values that were used.
  Settings sizes() const;

 private:
  void add(const std::string& name, const Setting& value);

  std::vector<std::string> parameters_;
  Settings values_;
  std::set<std::string> used_;
  std::set<std::string> scalars_;
};

}  // namespace clgauge
