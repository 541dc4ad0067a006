#pragma once

#include "clgauge/compare/spec_pairs.hpp"
#include "clgauge/simulate/gpu_model.hpp"

namespace clgauge {

/// Adds a row for each pair, from the cost model's estimates. After Ctrl-C, the rows are those that were
/// done.
/// Returns the pairs that the simulator could not run, which may only need what it lacks.
std::vector<WorkloadPair> simulate_pairs(const std::vector<WorkloadPair>& pairs,
                                         const SpecPairOptions& options, const GpuModel& model,
                                         Comparison& comparison);

/// Replaces those pairs' rows with measured ones, if there is a device.
void time_on_a_device(std::vector<WorkloadPair> pairs, const SpecPairOptions& options,
                      const PairingOptions& pairing, Comparison& comparison);

/// Runs each pair once on a real device, for what a sample cannot show: whether its outputs are right, and
/// whether they differ.
void add_output_checks(std::vector<WorkloadPair> pairs, const SpecPairOptions& options,
                       Comparison& comparison);

}  // namespace clgauge
