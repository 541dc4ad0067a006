#pragma once

#include "clgauge/spec/workload.hpp"
#include "clgauge/tune/tune.hpp"

namespace clgauge {

std::vector<Tuning> tune_workloads(const std::vector<Workload>& workloads, const TuneOptions& options);

}  // namespace clgauge
