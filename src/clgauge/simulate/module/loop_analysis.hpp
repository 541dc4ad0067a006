#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "clgauge/simulate/module/kernel_code.hpp"

namespace clgauge::simulator {

/// Fills in how the loop is counted. `source` is LLVM's view of it.
void analyse_loop(Loop& loop, const llvm::Loop& source, const llvm::DominatorTree& dominators,
                  const KernelCode& code);

/// By operation: whether its address, or whether it runs at all, may depend on memory or on what a loop
/// accumulates. The others do the same in a sample as in a real run.
std::vector<bool> find_data_dependence(const KernelCode& code);

}  // namespace clgauge::simulator
