#pragma once

#include "clgauge/simulate/module/operation_costs.hpp"

namespace clgauge::simulator {

/// For one element. `element` is the type that the function works on.
OperationCost builtin_cost(llvm::StringRef name, const llvm::Type& element, bool has_fast_math);

}  // namespace clgauge::simulator
