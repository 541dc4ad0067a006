#include "clgauge/fixture/run.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "bench/builtin.hpp"
#include "clgauge/cli/commands.hpp"
#include "clgauge/cli/kernel_files.hpp"
#include "clgauge/core/files.hpp"
#include "clgauge/core/terminal.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/fixture/run_context.hpp"
#include "clgauge/fixture/spec_suite.hpp"
#include "clgauge/results/tune_file.hpp"
#include "clgauge/tune/lookup.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {
namespace {

std::string run_footer() {
  std::string text = "Subcommands, each with its own --help:\n";
  for (const auto& subcommand : subcommands)
    text += fmt::format("  {:<10}{}\n", subcommand.name, subcommand.summary);
  return text + R"(
Examples:
  clgauge --out device.json
  clgauge run saxpy.json --benchmark_repetitions 5
  clgauge run saxpy.cl --global n --set n=1048576)";
}

}  // namespace

int run_command(int argc, char** argv) {
  CLI::App app("Benchmarks your kernels; with no file, the OpenCL device itself.", "clgauge run");
  app.footer(run_footer());
  RunOptions options;
  add_run_flags(app, options);
  KernelFiles files(app);
  std::string tuned;
  app.add_option("--tuned", tuned, "Run each kernel as this file of clgauge tune says is best")
      ->type_name("FILE");
  if (!parse_flags(app, argc, argv)) return exit_ok;
  files.validate(options.out);
  if (!tuned.empty() && files.empty())
    throw InputError("--tuned has nothing to apply to. Give a spec or a .cl file.");
  require_not_an_input(options.out, tuned);

  if (files.wants_spec_printed()) {
    print_result(files.inferred_spec([&] { return Session(options.device); }));
    return exit_ok;
  }
  if (files.empty()) {
    if (app.count("--processes") == 0) options.processes = builtin_suite_processes;
    return run_suite({.define = [](std::string&) { bench::add_builtin_benchmarks(); }}, options);
  }
  const auto load = [&] {
    auto workloads = files.load([] { return run_context().session(); });
    for (const auto& workload : workloads) {
      for (const auto& file : workload.input_files()) require_not_an_input(options.out, file);
    }
    return workloads;
  };
  if (tuned.empty()) {
    const auto first_valid = [](const Workload& workload, const Session&) {
      return ChosenCandidate{{workload.space().first()}};
    };
    return run_suite(spec_suite(load, first_valid), options);
  }
  const auto as_tuned = [tunings = read_tune_file(tuned)](const Workload& workload, const Session& session) {
    auto [candidate, warning] = tuned_candidate(tunings, workload, session);
    return ChosenCandidate{std::move(candidate), std::move(warning)};
  };
  return run_suite(spec_suite(load, as_tuned), options);
}

}  // namespace clgauge
