#pragma once

#include "clgauge/compare/spec_pairs.hpp"
#include "clgauge/simulate/gpu_model.hpp"

namespace clgauge {

/// Adds a row for each pair, from the cost model's estimates. After Ctrl-C, the rows are those that were
/// done.
void simulate_pairs(const std::vector<WorkloadPair>& pairs, const SpecPairOptions& options,
                    const GpuModel& model, Comparison& comparison);

}  // namespace clgauge
