#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <random>

#include "clgauge/cli/commands.hpp"
#include "clgauge/cli/gate.hpp"
#include "clgauge/compare/interleaving.hpp"
#include "clgauge/compare/name_filter.hpp"
#include "clgauge/compare/program_pairs.hpp"
#include "clgauge/compare/spec_pairs.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/formats/safe_output.hpp"
#include "clgauge/formats/tune_file.hpp"
#include "clgauge/os/interrupt.hpp"
#include "clgauge/simulate/simulated_pairs.hpp"
#include "clgauge/simulate/simulating_workers.hpp"
#include "clgauge/simulate/simulator_scope.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/trace/host/traced_pairs.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {
namespace {

enum class SideKind { spec, folder, program };

SideKind kind_of_sides(const BothSides<std::string>& files) {
  const auto kind_of = [](const std::string& file) {
    if (std::error_code ignored; std::filesystem::is_directory(file, ignored)) return SideKind::folder;
    return lower_case(file).ends_with(".json") ? SideKind::spec : SideKind::program;
  };
  const BothSides<SideKind> kinds{kind_of(files[0]), kind_of(files[1])};
  if (kinds[0] == kinds[1]) return kinds[0];
  for (const auto& file : files) {
    if (std::error_code ignored;
        std::ranges::count(kinds, SideKind::folder) > 0 && !std::filesystem::exists(file, ignored))
      throw InputError(file + ": there is no such folder. Check the path.");
  }
  throw InputError(fmt::format(
      "only one of {} and {} is a {}. Give two specs, or two programs, or two folders of specs.", files[0],
      files[1], std::ranges::count(kinds, SideKind::folder) > 0 ? "folder" : "spec (.json)"));
}

struct AbOptions {
  SpecPairOptions specs;
  std::vector<std::string> assignments;
  std::string tuned;
  ProgramPairOptions programs;
};

struct SimulationFlags {
  bool is_on = false;
  std::string profile;
};

void add_side_flags(CLI::App& app, AbOptions& options) {
  auto& [specs, assignments, tuned, programs] = options;
  add_device_flags(app, specs.device, specs.deadlines);
  add_repeated_flag(app, "--set", assignments, "NAME=VALUE",
                    "A size or parameter, in the specs of both sides");
  app.add_option("--tuned", tuned, "Run the specs as this file of clgauge tune says is best")
      ->type_name("FILE");
  app.add_option("--base-tuned", specs.tuned[0], "The same for BASE alone")->type_name("FILE");
  app.add_option("--new-tuned", specs.tuned[1], "The same for NEW alone")->type_name("FILE");
  app.add_option("--benchmark_filter", programs.filter,
                 "Only the programs' or folders' benchmarks that match")
      ->type_name("REGEX");
  app.add_option("--base-dir", programs.folders[0], "Run the program BASE here (default: in its own tree)")
      ->type_name("FOLDER");
  app.add_option("--new-dir", programs.folders[1], "The same for NEW")->type_name("FOLDER");
  app.add_flag("--trace", programs.traces, "BASE and NEW are any OpenCL programs: compare their traces");
  app.add_flag("--allow-same-files", specs.allows_same_files, "Only warn if both sides read one kernel file");
}

std::vector<WorkloadPair> load_spec_pairs(const AbOptions& options, const Gate& gate,
                                          std::vector<std::string>& warnings) {
  const auto& specs = options.specs;
  const auto& programs = options.programs;
  if (!programs.arguments.empty() || programs.figure != "real_time" ||
      programs.folders != BothSides<std::string>() || (!programs.filter.empty() && !specs.is_suite)) {
    throw InputError(
        "--benchmark_filter, --counter, --base-dir, --new-dir and the words after -- are for programs; the "
        "filter is also for folders. Specs are compared by their time, and --set chooses their sizes.");
  }
  auto pairs = specs.is_suite ? pair_spec_folders(specs.files, options.assignments, specs.device, warnings)
                              : pair_spec_files(specs.files, options.assignments, specs.device);
  std::vector<std::filesystem::path> inputs;
  for (const auto& file : specs.tuned) {
    if (!file.empty()) read_tune_file(inputs.emplace_back(file));
  }
  for (const auto& pair : pairs) {
    for (const auto& workload : pair.workloads) {
      if (!workload) continue;
      inputs.push_back(workload->spec_file());
      std::ranges::copy(workload->input_files(), std::back_inserter(inputs));
    }
  }
  for (const auto& out : gate.outs()) require_safe_output(out, inputs);
  const NameFilter filter(programs.filter);
  std::erase_if(pairs, [&](const WorkloadPair& pair) { return !filter.keeps(pair.name); });
  if (pairs.empty()) {
    throw InputError(
        printable(fmt::format("--benchmark_filter: '{}' matches no benchmark. A row's name is its spec's "
                              "path in the folder, and its sizes.",
                              programs.filter)));
  }
  return pairs;
}

void simulate_specs(const AbOptions& options, const std::string& profile, const PairingOptions& pairing,
                    const Gate& gate, Comparison& comparison) {
  const auto model = GpuModel::from_profile(profile);
  for (const auto& out : gate.outs()) require_not_an_input(out, {profile});
  auto pairs = [&] {
    const SimulatorScope scope{SimulatedDevice(model.device)};
    auto simulated = options;
    simulated.specs.device = SimulatorScope::selector;
    return load_spec_pairs(simulated, gate, comparison.warnings);
  }();
  time_on_a_device(simulate_pairs(pairs, options.specs, model, comparison), options.specs, pairing,
                   comparison);
  if (!options.specs.device.empty() || gate.fails_on_outputs())
    add_output_checks(std::move(pairs), options.specs, comparison);
  comparison.finish();
}

std::unique_ptr<PairSource> open_specs(AbOptions options, const Gate& gate) {
  std::vector<std::string> warnings;
  auto pairs = load_spec_pairs(options, gate, warnings);
  auto source = spec_pairs(std::move(pairs), std::move(options.specs));
  std::ranges::copy(warnings, std::back_inserter(source->warnings));
  return source;
}

std::unique_ptr<PairSource> open_programs(AbOptions options, const Gate& gate) {
  auto& [specs, assignments, tuned, programs] = options;
  if (!assignments.empty() || specs.tuned != BothSides<std::string>())
    throw InputError(
        "--set is for specs, and so is --tuned. To pass a flag to both programs, put it after --.");
  for (const auto& folder : programs.folders) {
    if (std::error_code ignored; !folder.empty() && !std::filesystem::is_directory(folder, ignored))
      throw InputError(folder +
                       ": is no folder, so a program cannot run in it. Check --base-dir and --new-dir.");
  }
  for (const auto& out : gate.outs()) require_safe_output(out, paths_among(programs.arguments));
  programs.programs = specs.files;
  programs.device = specs.device;
  programs.allows_same_files = specs.allows_same_files;
  return (programs.traces ? traced_pairs : program_pairs)(std::move(programs));
}

}  // namespace

int ab_command(int argc, char** argv) {
  serve_interleaving();
  serve_simulation();

  CLI::App app("Runs two versions in random pairs, until each benchmark is decided or the budget ends.",
               "clgauge ab");
  app.footer(R"(Words after -- go to both programs. For programs, --timeout limits one process (default 120s).

Examples:
  clgauge ab old/saxpy.json new/saxpy.json --threshold 1%
  clgauge ab old new --fail-on differs
  clgauge ab --simulate old new
  clgauge ab old/bench new/bench --budget 5m --out comment.md
  clgauge ab old/bench new/bench -- --benchmark_min_time=0.2
  clgauge ab --trace old/app new/app -- input.png)");
  Gate gate(app, "A spec (.json), a folder of specs, or a Google Benchmark program");
  AbOptions options;
  auto& specs = options.specs;
  auto& programs = options.programs;
  Seconds budget = default_budget_per_benchmark;
  std::size_t seed = std::random_device()();
  add_duration_flag(app, "--budget", budget, "")
      ->description(fmt::format("For all benchmarks together (default {:g}s for each)", budget.count()));
  add_count_flag(app, "--seed", seed, 0, UINT32_MAX, "For the order of the pairs (default: random)");
  add_side_flags(app, options);
  SimulationFlags simulation;
  auto* const simulates = app.add_flag("--simulate", simulation.is_on,
                                       "Estimate a GPU's times for two specs or folders, with no device");
  app.add_option("--profile", simulation.profile,
                 "The GPU to simulate, as its report of the built-in suite (default: an H100)")
      ->type_name("FILE")
      ->needs(simulates);
  add_verbose_flag(app);

  auto* const dashes = std::find(argv, argv + argc, std::string_view("--"));
  if (dashes != argv + argc) programs.arguments.assign(dashes + 1, argv + argc);
  if (!parse_flags(app, static_cast<int>(dashes - argv), argv)) return exit_ok;
  specs.files = {gate.base(), gate.next()};
  auto labels = specs.files;
  for (const std::size_t side : {0, 1}) {
    if (specs.tuned[side].empty()) specs.tuned[side] = options.tuned;
    if (!specs.tuned[side].empty()) labels[side] += fmt::format(" (tuned by {})", specs.tuned[side]);
  }
  Comparison comparison{labels[0], labels[1], gate.validate()};
  const auto kind = programs.traces ? SideKind::program : kind_of_sides(specs.files);
  specs.is_suite = kind == SideKind::folder;
  specs.seed = seed + 1;
  programs.figure = comparison.criteria.figure;
  if (app.count("--timeout") > 0) programs.timeout = specs.deadlines.launch;

  const PairingOptions pairing{app.count("--budget") > 0 ? std::optional(budget) : std::nullopt, seed};
  const InterruptScope interruptible;
  if (simulation.is_on) {
    if (kind == SideKind::program)
      throw InputError("--simulate runs kernels, and not programs. Give two specs, or two folders of specs.");
    simulate_specs(options, simulation.profile, pairing, gate, comparison);
    return gate.publish(comparison);
  }
  run_pairs(*(kind == SideKind::program ? open_programs : open_specs)(std::move(options), gate), pairing,
            comparison);
  return gate.publish(comparison);
}

}  // namespace clgauge
