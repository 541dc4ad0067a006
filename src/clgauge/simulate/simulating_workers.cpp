#include "clgauge/simulate/simulating_workers.hpp"

#include <deque>
#include <nlohmann/json.hpp>

#include "clgauge/os/cores.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/simulate/simulate_job.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/worker/parent.hpp"
#include "clgauge/worker/worker.hpp"

namespace clgauge {
namespace {

constexpr std::string_view simulating_role = "simulate";
/// Each holds the spec's buffers several times over.
constexpr std::size_t most_simulating_workers = 4;

Simulation simulation_from(Worker& worker, const SimulationRequest& request) {
  const auto event = worker.wait();
  if (!event.loss) return event.message->get<Simulation>();
  auto failure = *event.loss;
  failure.message = request.workload.spec_file().string() + ": in the simulator, " + failure.message;
  return {failure, request.candidate};
}

}  // namespace

void serve_simulation() {
  serve_as_worker(simulating_role, [](Channel& parent) {
    if (const auto line = parent.receive())
      parent.send(simulate_job(simulation_request_from(Json::parse(*line))));
  });
}

bool simulate_all(const std::vector<SimulationRequest>& requests, std::vector<Simulation>& results) {
  const auto most = std::min(usable_cores(), most_simulating_workers);
  std::deque<Worker> workers;
  try {
    for (std::size_t done = 0; done < requests.size(); ++done) {
      while (workers.size() < std::min(most, requests.size() - done)) {
        const auto& request = requests[done + workers.size()];
        // A simulation ends by its budget, so only the build has a deadline.
        workers.emplace_back(simulating_role, Deadlines(), true).send(request_as_json(request));
      }
      show_progress("Simulating " + printable(requests[done].workload.name()));
      results.push_back(simulation_from(workers.front(), requests[done]));
      workers.pop_front();
    }
  } catch (const Interrupted&) {
    return false;
  }
  show_progress("");
  return true;
}

std::vector<Simulation> simulate_all(const std::vector<SimulationRequest>& requests) {
  std::vector<Simulation> results;
  if (!simulate_all(requests, results)) throw Interrupted();
  return results;
}

std::string did_not_end(const Workload& workload) {
  return workload.spec_file().string() +
         ": a work-group did not end within the simulator's limit. Unless its loop is endless, give smaller "
         "sizes with --set.";
}

std::string name_with_parameters(const Workload& workload, const Candidate& candidate) {
  return joined({workload.name(), to_string(candidate.parameters)}, " ");
}

}  // namespace clgauge
