#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "clgauge/cli/commands.hpp"
#include "clgauge/cli/simulated_files.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/formats/explanation_file.hpp"
#include "clgauge/measure/workload_runner.hpp"
#include "clgauge/os/interrupt.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/render/text/explanation_text.hpp"
#include "clgauge/simulate/checking.hpp"
#include "clgauge/simulate/simulating_workers.hpp"
#include "clgauge/spec/guesses.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {

int check_command(int argc, char** argv) {
  serve_simulation();
  CLI::App app(
      "Finds stray reads and writes, data races, uninitialized values and divergent barriers, in a "
      "simulator.",
      "clgauge check");
  app.footer(R"(Examples:
  clgauge check transpose.json
  clgauge check transpose.json --set w=64 --set TILE=16
  clgauge check saxpy.cl --global n --set n=1000)");
  SimulatedFiles input(app);
  auto millions = static_cast<std::size_t>(default_checking_budget / 1e6);
  add_count_flag(
      app, "--budget", millions, 1, 1'000'000,
      fmt::format("Millions of instructions to simulate for each kernel, some 4 a second (default {})",
                  millions));
  if (!parse_flags(app, argc, argv)) return exit_ok;
  input.validate();

  const auto workloads = input.load();
  if (workloads.empty()) return exit_ok;
  std::vector<SimulationRequest> requests;
  requests.reserve(workloads.size());
  for (const auto& workload : workloads) {
    requests.push_back({workload, default_candidate(workload), SimulationPurpose::checking,
                        1e6 * static_cast<double>(millions), SimulatedDevice(input.model->device), 0,
                        input.tuned});
  }
  const InterruptScope interruptible;
  std::vector<Simulation> simulations;
  const bool is_finished = simulate_all(requests, simulations);

  std::vector<CheckedKernel> checks;
  std::string text;
  for (std::size_t i = 0; i < simulations.size(); ++i) {
    const auto& check = checks.emplace_back(check_result(workloads[i], simulations[i]));
    text += check_as_text(check);
    for (const auto& warning : simulations[i].warnings)
      print_notice("warning: " + printable(check.name + ": " + warning));
    const auto guesses = guesses_behind(Status::out_of_bounds, workloads[i]);
    if (guesses && std::ranges::count(check.faults, KernelFault::Kind::out_of_bounds, &KernelFault::kind) > 0)
      text += "  " + printable(*guesses) + '\n';
  }
  if (std::ranges::any_of(
          checks, [](const auto& check) { return check.failure.empty() && !check.coverage.is_whole(); }))
    text += "To cover more, give smaller sizes with --set, or raise --budget.\n";
  input.publish(text, checks_as_json(checks));

  if (!is_finished) return exit_interrupted;
  std::vector<std::string> failures(checks.size());
  std::ranges::transform(checks, failures.begin(), &CheckedKernel::failure);
  failures.erase(std::unique(failures.begin(), failures.end()), failures.end());
  if (const auto message = joined(failures, "\n"); !message.empty()) throw InputError(message);
  return std::ranges::all_of(checks, [](const auto& check) { return check.faults.empty(); }) ? exit_ok
                                                                                             : exit_failed;
}

}  // namespace clgauge
