#pragma once

#include "clgauge/simulate/simulation.hpp"

namespace clgauge {

/// In this process, which must not have called OpenCL yet. A kernel's failure is in the result.
Simulation simulate_job(const SimulationRequest& request);

}  // namespace clgauge
