#pragma once

#include "clgauge/simulate/launch_totals.hpp"

namespace clgauge {

SimulationRequest counting_request(const Workload& workload, const GpuModel& model);

/// The simulation has no failure. It reads the lines' text from the user's files.
Explanation explain_simulation(const Workload& workload, const Simulation& simulation, const GpuModel& model);

/// Why `slower` takes longer: "after.cl:6: a bank conflict in local memory...".
std::string explain_difference(const Explanation& faster, const Explanation& slower);

}  // namespace clgauge
