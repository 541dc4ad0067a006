#pragma once

#include <optional>
#include <vector>

#include "clgauge/spec/variables.hpp"

namespace clgauge {

/// A spec's `baseline`: the configuration that is in use today.
struct BaselineSpec {
  /// Each has one formula. Parameters that it leaves out have their first values.
  std::vector<Variable> parameters;
  /// Empty where it gives none.
  std::vector<Formula> local;
  bool is_by_driver = false;
};

struct Spec;
/// After the variables and the kernel are read.
std::optional<BaselineSpec> read_baseline(const Field& root, const Spec& spec);

}  // namespace clgauge
