#include "clgauge/simulate/checking.hpp"

#include <fmt/format.h>

#include "clgauge/render/text/explanation_text.hpp"
#include "clgauge/simulate/simulating_workers.hpp"

namespace clgauge {

CheckedKernel check_result(const Workload& workload, const Simulation& simulation) {
  CheckedKernel check{name_with_parameters(workload, simulation.candidate), simulation.coverage(),
                      simulation.faults()};
  if (simulation.failure) check.failure = simulation.failure->message;
  // Most of such a kernel has not run, so to find nothing says nothing.
  if (check.coverage.was_cut_short && check.faults.empty()) check.failure = did_not_end(workload);
  return check;
}

std::vector<std::optional<Measurement>> check_finalists(const Workload& workload,
                                                        const std::vector<Candidate>& candidates,
                                                        const DeviceInfo& device,
                                                        std::vector<std::string>& warnings) {
  // There may be a dozen, and each still gets the work-groups at the grid's edges.
  constexpr double budget = default_checking_budget / 6;
  std::vector<SimulationRequest> requests;
  requests.reserve(candidates.size());
  for (const auto& candidate : candidates)
    requests.push_back({workload, candidate, SimulationPurpose::checking, budget, SimulatedDevice(device)});

  std::vector<std::optional<Measurement>> failures;
  for (const auto& simulation : simulate_all(requests)) {
    const auto check = check_result(workload, simulation);
    auto& failure = failures.emplace_back();
    if (!check.failure.empty())
      warnings.push_back(fmt::format("{} was not checked: {}", check.name, check.failure));
    if (check.faults.empty()) continue;
    const auto& [kind, line, other_line, message] = check.faults.front();
    failure = Measurement::failure(
        kind == KernelFault::Kind::out_of_bounds ? Status::out_of_bounds : Status::wrong_result,
        fmt::format("{}: {}: {}", to_string(line), kind_in_words(kind), message));
  }
  return failures;
}

}  // namespace clgauge
