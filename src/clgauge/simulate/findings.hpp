#pragma once

#include "clgauge/simulate/cost_model.hpp"

namespace clgauge {

/// Each is found by taking its cause out of the counts, and estimating again. The costliest comes first.
std::vector<Finding> find_losses(const JobTotals& job, const GpuModel& model);

}  // namespace clgauge
