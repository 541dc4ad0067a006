#pragma once

#include "clgauge/spec/workload.hpp"
#include "clgauge/tune/tune.hpp"

namespace clgauge {

class Relays;

/// `relays` is null outside an MPI job.
std::vector<Tuning> tune_workloads(const std::vector<Workload>& workloads, const TuneOptions& options,
                                   Relays* relays = nullptr);

}  // namespace clgauge
