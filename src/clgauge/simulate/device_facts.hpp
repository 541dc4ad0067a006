#pragma once

#include "clgauge/simulate/gpu_model.hpp"
#include "clgauge/simulate/simulation.hpp"
#include "clgauge/worker/worker.hpp"

namespace clgauge {

/// If this process is such a worker, does its work and exits.
void serve_device_facts();

/// Builds and times the candidate on a real device, in a worker. Nothing if the device is only an emulator.
/// Throws NoDeviceError.
std::optional<DeviceFacts> facts_on_device(const Workload& workload, const Candidate& candidate,
                                           const GpuModel& model, const std::string& device,
                                           Deadlines deadlines);

}  // namespace clgauge
