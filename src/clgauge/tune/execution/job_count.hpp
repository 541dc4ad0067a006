#pragma once

#include "clgauge/tune/execution/workload_probe.hpp"

namespace clgauge {

/// For each endpoint: as many workers as it has cores, as fit in memory, and as its share of `builds` can
/// repay the start of.
std::vector<std::size_t> default_job_counts(const std::vector<DeviceEndpoint>& endpoints,
                                            const WorkloadProbe& probe, double builds);

}  // namespace clgauge
