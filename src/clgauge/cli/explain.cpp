#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "clgauge/cli/commands.hpp"
#include "clgauge/cli/simulated_files.hpp"
#include "clgauge/compare/interleaving.hpp"
#include "clgauge/compare/spec_pairs.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/formats/explanation_file.hpp"
#include "clgauge/os/interrupt.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/render/text/explanation_text.hpp"
#include "clgauge/simulate/device_facts.hpp"
#include "clgauge/simulate/explain_simulation.hpp"
#include "clgauge/simulate/simulating_workers.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {
namespace {

struct RealDevice {
  std::string selector;
  Deadlines deadlines;
  bool is_left_out = false;
};

/// Of the sizes that both have, the last.
std::vector<Workload> two_to_compare(const std::vector<Workload>& first,
                                     const std::vector<Workload>& second) {
  auto pair = std::vector{first.back(), second.back()};
  for (const auto& one : first) {
    const auto other = std::ranges::find(second, one.sizes(), &Workload::sizes);
    if (other != second.end()) pair = {one, *other};
  }
  if (first.size() > 1 || second.size() > 1)
    print_notice("Of several sizes or configurations, this compares one. Choose another with --set.");
  return pair;
}

std::optional<DeviceFacts> facts_if_any(const Workload& workload, const Candidate& candidate,
                                        const GpuModel& model, RealDevice& device) {
  if (device.is_left_out) return std::nullopt;
  show_progress("Measuring " + printable(workload.name()));
  try {
    return facts_on_device(workload, candidate, model, device.selector, device.deadlines);
  } catch (const NoDeviceError&) {
    if (!device.selector.empty()) throw;
    device.is_left_out = true;
    return std::nullopt;
  }
}

ComparedRow race_on_device(const std::vector<Workload>& two, const std::string& tuned,
                           const RealDevice& device) {
  const auto path = two[0].spec_file().string();
  Comparison comparison;
  const auto source =
      spec_pairs({{two[0].name(), {two[0], two[1]}}},
                 {{path, path}, true, {tuned, tuned}, true, device.selector, device.deadlines});
  run_pairs(*source, {}, comparison);
  return comparison.rows.front();
}

void add_versus(ExplanationReport& report, const std::vector<Workload>& two, const std::string& tuned,
                const RealDevice& device) {
  auto& first = report.explanations[0];
  auto& second = report.explanations[1];
  if (first.name == second.name) {
    first.name += fmt::format(" ({})", two[0].spec_file().string());
    second.name += fmt::format(" ({})", two[1].spec_file().string());
  }
  const auto [faster, slower] = std::ranges::minmax(first, second, {}, &Explanation::estimate);
  auto& versus = report.versus.emplace();
  if (slower.estimate > (1 + default_threshold) * faster.estimate)
    versus.difference = explain_difference(faster, slower);
  const auto ran = [](const Explanation& one) { return one.on_device && one.on_device->measurement.ok(); };
  if (ran(first) && ran(second)) versus.race = race_on_device(two, tuned, device);
}

}  // namespace

int explain_command(int argc, char** argv) {
  serve_simulation();
  serve_device_facts();
  serve_interleaving();
  CLI::App app("Says, line by line, where a kernel would lose time on a GPU. It needs no GPU.",
               "clgauge explain");
  app.footer(R"(Examples:
  clgauge explain transpose.json
  clgauge explain transpose.json --set SKEW=1 --versus SKEW=0
  clgauge explain old/saxpy.json --versus new/saxpy.json --out why.json)");
  SimulatedFiles input(app);
  std::vector<std::string> changes;
  add_repeated_flag(app, "--versus", changes, "FILE|NAME=VALUE",
                    "Compare with another kernel, or with other values");
  RealDevice device;
  add_device_flags(app, device.selector, device.deadlines);
  app.add_flag("--no-device", device.is_left_out, "Only simulate, and run nothing on a real device")
      ->excludes("--device");
  if (!parse_flags(app, argc, argv)) return exit_ok;
  input.validate();

  auto workloads = input.load();
  if (workloads.empty()) return exit_ok;
  if (!changes.empty()) {
    input.files.change(changes);
    workloads = two_to_compare(workloads, input.load());
  }
  std::vector<SimulationRequest> requests;
  requests.reserve(workloads.size());
  for (const auto& workload : workloads)
    requests.emplace_back(counting_request(workload, *input.model)).tuned = input.tuned;
  const InterruptScope interruptible;
  const auto simulations = simulate_all(requests);

  ExplanationReport report;
  for (std::size_t i = 0; i < workloads.size(); ++i) {
    const auto& simulation = simulations[i];
    if (simulation.failure) throw InputError(simulation.failure->message);
    if (simulation.coverage().was_cut_short) throw InputError(did_not_end(workloads[i]));
    auto& explanation =
        report.explanations.emplace_back(explain_simulation(workloads[i], simulation, *input.model));
    for (const auto& warning : simulation.warnings)
      print_notice("warning: " + printable(explanation.name + ": " + warning));
    for (const auto& fault : simulation.faults()) {
      print_notice(printable(
          fmt::format("warning: {}: {}. Run clgauge check.", to_string(fault.line), fault.message)));
      device.is_left_out = true;
    }
    explanation.on_device = facts_if_any(workloads[i], simulation.candidate, *input.model, device);
  }
  if (!changes.empty()) add_versus(report, workloads, input.tuned, device);
  show_progress("");
  input.publish(explanations_as_text(report), explanations_as_json(report));
  throw_if_interrupted();
  return exit_ok;
}

}  // namespace clgauge
