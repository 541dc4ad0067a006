#pragma once

#include "clgauge/spec/workload.hpp"
#include "clgauge/tune/loop/finalist_screen.hpp"
#include "clgauge/tune/tune.hpp"

namespace clgauge {

class RemoteWorkers;

/// `remote_workers` is null outside an MPI job.
std::vector<Tuning> tune_workloads(const std::vector<Workload>& workloads, const TuneOptions& options,
                                   RemoteWorkers* remote_workers = nullptr, const FinalistCheck& check = {});

}  // namespace clgauge
