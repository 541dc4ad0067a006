#pragma once

#include "clgauge/simulate/simulation.hpp"

namespace clgauge {

CheckedKernel check_result(const Workload& workload, const Simulation& simulation);

/// For `tune --check`: a failure for each candidate that has a fault, and nothing for the others. What cannot
/// be simulated passes, and adds to `warnings`.
std::vector<std::optional<Measurement>> check_finalists(const Workload& workload,
                                                        const std::vector<Candidate>& candidates,
                                                        const DeviceInfo& device,
                                                        std::vector<std::string>& warnings);

}  // namespace clgauge
