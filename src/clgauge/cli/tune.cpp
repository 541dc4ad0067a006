#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "clgauge/cli/commands.hpp"
#include "clgauge/cli/kernel_files.hpp"
#include "clgauge/core/terminal.hpp"
#include "clgauge/core/units.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/results/tune_tables.hpp"
#include "clgauge/tune/tuner.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {
namespace {

void set_tuning_budget(TuneOptions& options, const std::string& text) {
  const auto count = parse_number(text);
  const auto time = count ? std::nullopt : parse_duration(text);
  if (count && *count >= 1 && *count < 1e15 && *count == std::floor(*count)) {
    options.max_evaluations = static_cast<std::size_t>(*count);
  } else if (time && time->count() > 0) {
    options.max_time = time;
  } else {
    throw InputError(
        fmt::format("--budget: '{}' is neither a count nor a time. Write it as 200, 30s or 5m.", text));
  }
}

std::string tuning_progress_line(const TuneProgress& progress) {
  constexpr std::size_t bar_width = 20;
  const auto& tuning = progress.tuning;
  const auto done = tuning.trials.size();
  auto share = static_cast<double>(done) / static_cast<double>(progress.planned);
  if (progress.time_left)
    share = std::max(share, tuning.elapsed / (tuning.elapsed + *progress.time_left + Seconds(1e-9)));
  auto line = fmt::format("[{:-<{}}] {}/{}", std::string(static_cast<std::size_t>(share * bar_width), '#'),
                          bar_width, done, progress.planned);
  if (progress.racing) {
    line += ", racing the leaders";
  } else if (progress.time_left) {
    const auto seconds = std::lround(progress.time_left->count());
    line += fmt::format(", {}:{:02} left", seconds / 60, seconds % 60);
  }
  if (tuning.best)
    line += fmt::format(", best {}: {}", format_time(tuning.best->measurement.median),
                        describe_candidate(*tuning.best));
  return line;
}

void add_search_flags(CLI::App& app, TuneOptions& options) {
  app.add_option_function<std::string>(
         "--out", [&](const auto& file) { options.out = file; },
         "Save the results here, and a journal beside it from which the same command resumes")
      ->type_name("FILE");
  app.add_option_function<std::string>(
         "--budget", [&](const auto& text) { set_tuning_budget(options, text); },
         "For each size: evaluations (200) or time (30s). Default: the whole space")
      ->type_name("N|TIME");
  app.add_option("--strategy", options.strategy,
                 "exhaustive or random. Default: random with a budget, else exhaustive")
      ->type_name("NAME");
  add_count_flag(app, "--seed", options.seed, 0, std::size_t{1} << 53U, "For the strategy (default 0)");
  add_count_flag(app, "--jobs", options.jobs, 1, 256,
                 "Processes that build (default: by the cores and the memory)");
  app.add_flag("--fresh", options.fresh, "Measure everything again, whatever the journal holds");
  app.add_flag("--verbose", options.verbose, "Show what kernels and compilers print");
}

}  // namespace

int tune_command(int argc, char** argv) {
  CLI::App app("Finds the fastest correct work-group size and parameters.", "clgauge tune");
  app.footer(R"(Examples:
  clgauge tune gemm.json --out tuned.json --budget 5m
  clgauge tune saxpy.cl --global n --set n=1000000 --pad)");
  TuneOptions options;
  Deadlines deadlines;
  add_device_flags(app, options.device, deadlines);
  add_search_flags(app, options);
  KernelFiles files(app);
  if (!parse_flags(app, argc, argv)) return exit_ok;
  files.validate(options.out);
  if (files.empty())
    throw InputError("there is nothing to tune. Give a spec or a .cl file; see clgauge tune --help.");
  const auto open_session = [&] { return Session(options.device); };
  if (files.wants_spec_printed()) {
    print_result(files.inferred_spec(open_session));
    return exit_ok;
  }

  options.launch_timeout = deadlines.launch;
  options.build_timeout = deadlines.build;
  bool device_is_shown = false;
  options.on_progress = [&](const TuneProgress& progress) {
    if (!std::exchange(device_is_shown, true))
      print_result("Device: " + to_string(progress.tuning.device) + '\n');
    show_progress(tuning_progress_line(progress));
  };
  options.on_finished = [](const Tuning& tuning) { print_result('\n' + tuning_as_text(tuning)); };
  const auto tunings = tune_workloads(files.load(open_session), options);
  if (tunings.back().interrupted) {
    print_notice(options.out.empty() ? "Interrupted. With --out, a search can be resumed."
                                     : "Interrupted. The same command carries on from here.");
    return exit_interrupted;
  }
  return std::ranges::all_of(tunings, [](const Tuning& tuning) { return tuning.best.has_value(); })
             ? exit_ok
             : exit_failed;
}

}  // namespace clgauge
