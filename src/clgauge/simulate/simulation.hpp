#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clgauge/measure/job_planner.hpp"
#include "clgauge/results/explanation.hpp"
#include "clgauge/results/json.hpp"
#include "clgauge/simulate/wire/module.hpp"

// What a simulating worker is asked, and what it answers.

namespace clgauge {

/// The limits that Oclgrind states, so that specs and the heuristic plan as they would for that device.
struct SimulatedDevice {
  explicit SimulatedDevice(const DeviceInfo& device = {})
      : name(device.name),
        compute_units(device.compute_units),
        local_memory_bytes(device.local_memory_bytes),
        max_group_size(device.max_group_size) {}

  std::string name;
  std::size_t compute_units;
  std::size_t local_memory_bytes;
  std::size_t max_group_size;
};

/// In simulated instructions. Each takes two to ten seconds.
inline constexpr double counting_budget = 8e6;
inline constexpr double default_checking_budget = 30e6;

struct SimulationRequest {
  Workload workload;
  Candidate candidate;
  SimulationPurpose purpose;
  double budget;
  SimulatedDevice device;
  /// For counting: a compute unit's first cache, with its local memory.
  double l1_bytes = 0;
  /// A tune file that chooses in place of `candidate`.
  std::string tuned{};
};

struct SimulatedLaunch {
  std::string step;
  /// How many of the job's launches it stands for.
  double repeats = 1;
  Extent global{};
  Extent local{};
  std::size_t local_bytes = 0;
  LaunchOutcome outcome{};

  std::size_t groups() const { return global.total() / local.total(); }
};

struct Simulation {
  /// The kernel does not build, or the simulator could not run it.
  std::optional<Measurement> failure{};
  Candidate candidate{};
  std::vector<SimulatedLaunch> launches{};
  std::vector<std::string> warnings{};

  Coverage coverage() const;
  /// Each once.
  std::vector<KernelFault> faults() const;
};

Json request_as_json(const SimulationRequest& request);
SimulationRequest simulation_request_from(const Json& json);
void to_json(Json& json, const Simulation& simulation);
void from_json(const Json& json, Simulation& simulation);

}  // namespace clgauge
