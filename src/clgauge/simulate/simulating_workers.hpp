#pragma once

#include "clgauge/simulate/simulation.hpp"

namespace clgauge {

/// If this process is such a worker, does its work and exits. Every command that simulates calls it first.
void serve_simulation();

/// Each in a process of its own, as many at once as there are cores. Throws NoDeviceError if the simulator is
/// not installed. After Ctrl-C it returns false, and `results` has the first few.
bool simulate_all(const std::vector<SimulationRequest>& requests, std::vector<Simulation>& results);
/// The same, but it throws Interrupted.
std::vector<Simulation> simulate_all(const std::vector<SimulationRequest>& requests);

/// The message for a simulation that was cut short.
std::string did_not_end(const Workload& workload);

/// "transpose/w:1024 PAD=1"
std::string name_with_parameters(const Workload& workload, const Candidate& candidate);

}  // namespace clgauge
