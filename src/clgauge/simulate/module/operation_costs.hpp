#pragma once

#include "clgauge/simulate/module/kernel_code.hpp"

namespace clgauge::simulator {

/// The GPU instructions that one operation becomes, by the unit that executes them. Its accesses to memory
/// are counted as they happen.
struct OperationCost {
  double fp32 = 0;
  double fp64 = 0;
  double integer = 0;
  /// Reciprocals, roots, exponentials and the like.
  double special = 0;
  double fp64_conversions = 0;
  /// Branches and barriers.
  double control = 0;

  double total() const { return fp32 + fp64 + integer + special + fp64_conversions + control; }
  OperationCost times(double factor) const {
    return {fp32 * factor,   fp64 * factor, integer * factor, special * factor, fp64_conversions * factor,
            control * factor};
  }
};

/// By operation.
std::vector<OperationCost> costs_of(const KernelCode& code, bool has_fast_math);

}  // namespace clgauge::simulator
