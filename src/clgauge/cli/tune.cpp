#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include <ranges>
#include "clgauge/cli/commands.hpp"
#include "clgauge/cli/kernel_files.hpp"
#include "clgauge/cli/program_flags.hpp"
#include "clgauge/cli/tune_offline.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/formats/safe_output.hpp"
#include "clgauge/formats/tuners/recording.hpp"
#include "clgauge/mpi/join.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/render/text/program_gain_text.hpp"
#include "clgauge/render/text/tune_tables.hpp"
#include "clgauge/results/objective.hpp"
#include "clgauge/search/strategy.hpp"
#include "clgauge/simulate/checking.hpp"
#include "clgauge/simulate/simulating_workers.hpp"
#include "clgauge/simulate/simulator_scope.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"
#include "clgauge/trace/host/traced_program.hpp"
#include "clgauge/trace/host/tune_program.hpp"
#include "clgauge/tune/execution/remote_workers.hpp"
#include "clgauge/tune/loop/tuner.hpp"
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
         "For each size, or a whole program: evaluations (200) or time (30s). Default: all, or 60s")
      ->type_name("N|TIME");
  app.add_option(
         "--strategy", options.strategy,
         fmt::format("{}. The default, auto, is exhaustive where the budget covers the space, else model",
                     fmt::join(std::views::keys(strategies), ", ")))
      ->type_name("NAME");
  app.add_option_function<std::string>(
         "--objective", [&](const auto& name) { options.objective = objective_named(name); },
         "What to make small: time (the default), energy, or edp, their product. Energy needs NVML")
      ->type_name("NAME");
  add_count_flag(app, "--seed", options.seed, 0, std::size_t{1} << 53U, "For the strategy (default 0)");
  add_count_flag(app, "--jobs", options.jobs, 1, 256,
                 "Processes that build, for each device (default: by the cores and the memory)");
  app.add_option_function<std::string>(
         "--devices",
         [&](const auto& list) {
           options.devices.clear();
           for (const auto& selector : split(list, ",")) options.devices.push_back(trim(selector));
         },
         "Share the search among identical devices: 0,2, or all that are like --device")
      ->type_name("LIST");
  app.add_flag("--fresh", options.fresh, "Measure everything again, whatever the journal holds");
  app.add_flag("--verbose", options.verbose, "Show what kernels and compilers print");
}

void refuse_what_a_replay_ignores(const CLI::App& app, const KernelFiles& files) {
  auto ignored = files.names();
  for (const auto* const flag : {"--dry-run", "--emit-spec", "--devices", "--global", "--local", "--pad",
                                 "--kernel", "--options", "--objective", "--check"}) {
    if (app.count(flag) > 0) ignored.emplace_back(flag);
  }
  if (!ignored.empty())
    throw InputError(
        fmt::format("--replay searches the recording alone. Leave out {}.", fmt::join(ignored, " and ")));
}

std::vector<CLI::Option*> add_program_flags(CLI::App& app, ProgramTuneOptions& program) {
  std::vector flags{add_repeated_flag(app, "--recipe", program.recipes, "FILE",
                                      "Which of a kernel's macros may vary, and how"),
                    add_capture_limit_flag(app, program.capture_limit),
                    add_past_limit_flag(app, program.allows_past_limit),
                    add_preload_flag(app, program.preload)};
  for (auto* const flag : flags) flag->group("For a program, which comes after --");
  return flags;
}

/// The "--" before it, or the end. As in any command, "--" may also come before the names of files.
char** start_of_program(int argc, char** argv) {
  auto* const end = argv + argc;
  auto* const dashes = std::find(argv, end, std::string_view("--"));
  if (end - dashes < 2) return end;
  const auto extension = lower_case(std::filesystem::path(dashes[1]).extension().string());
  return extension == ".json" || extension == ".cl" ? end : dashes;
}

void refuse_what_a_program_ignores(const CLI::App& app, const KernelFiles& files,
                                   const TuneOptions& options) {
  auto ignored = files.names();
  for (const auto* const flag : {"--dry-run", "--emit-spec", "--global", "--local", "--pad", "--kernel",
                                 "--options", "--set", "--replay", "--check"}) {
    if (app.count(flag) > 0) ignored.emplace_back(flag);
  }
  if (options.objective != Objective::time) ignored.emplace_back("--objective");
  if (!ignored.empty()) {
    throw InputError(
        fmt::format("the words after -- are a program, which is tuned for time as it runs. Leave out {}.",
                    fmt::join(ignored, " and ")));
  }
}

/// The first call also prints the device.
std::function<void(const TuneProgress&)> progress_printer(bool names_the_kernel) {
  return [names_the_kernel, is_first = std::make_shared<bool>(true)](const TuneProgress& progress) {
    if (std::exchange(*is_first, false)) print_result("Device: " + to_string(progress.tuning.device) + '\n');
    show_progress((names_the_kernel ? progress.tuning.kernel + ' ' : "") + tuning_progress_line(progress));
  };
}

int tune_whole_program(ProgramTuneOptions program) try {
  reserve_standard_output();
  program.search.on_progress = progress_printer(true);
  const auto gain = tune_program(program);
  std::vector<std::string> words(program.command.size());
  std::ranges::transform(program.command, words.begin(), shell_word);
  print_result(
      printable(fmt::format("Captures: {} (--apply does not need them)", program.folder().string())) +
      "\n\n" + program_gain_as_text(gain));
  if (gain.pairs > 0) {
    print_result(printable(fmt::format("Use it with: clgauge trace --apply {} -- {}",
                                       shell_word(program.search.out), fmt::join(words, " "))) +
                 '\n');
  }
  return exit_ok;
} catch (const Interrupted&) {
  print_notice("Interrupted. The same command carries on, where it captures the same data again.");
  return exit_interrupted;
}

/// `remote_workers` is null outside an MPI job.
int tune_on_devices(const KernelFiles& files, TuneOptions options, RemoteWorkers* remote_workers,
                    const FinalistCheck& check) {
  options.on_progress = progress_printer(false);
  options.on_finished = [](const Tuning& tuning) { print_result('\n' + tuning_as_text(tuning)); };
  const auto tunings = tune_workloads(files.load(options.device), options, remote_workers, check);
  if (tunings.back().interrupted) {
    print_notice(options.out.empty() ? "Interrupted. With --out, a search can be resumed."
                                     : "Interrupted. The same command carries on from here.");
  }
  return exit_status_of(tunings);
}

}  // namespace

int tune_command(int argc, char** argv) {
  serve_simulation();
  CLI::App app("Finds the fastest correct work-group size and parameters.", "clgauge tune");
  app.footer(R"(Examples:
  clgauge tune gemm.json --out tuned.json --budget 5m
  clgauge tune saxpy.cl --global n --set n=1000000 --pad
  clgauge tune --out tuned.json -- ./app
  clgauge tune --replay cache.json.gz --budget 100 --seed 1
  mpirun -n 8 --bind-to none clgauge tune gemm.json --out tuned.json)");
  TuneOptions options;
  Deadlines deadlines;
  std::vector<std::string> earlier_files;
  std::string recording;
  add_device_flags(app, options.device, deadlines);
  add_search_flags(app, options);
  add_repeated_flag(app, "--start-from", earlier_files, "FILE",
                    "Try first what was fastest in these results, from any device or size");
  auto* const replays =
      app.add_option("--replay", recording,
                     "Search a tune file, a Kernel Tuner cache, KTT's results or a T4 file, with no device")
          ->type_name("FILE");
  bool dry_run = false;
  app.add_flag("--dry-run", dry_run, "Count the configurations, and measure nothing");
  bool checks = false;
  app.add_flag("--check", checks,
               "Simulate the finalists as clgauge check does, and drop those with a fault");
  bool no_mpi = false;
  app.add_flag("--no-mpi", no_mpi, "Under mpirun or srun, search without the other ranks");
  KernelFiles files(app);
  ProgramTuneOptions program;
  const auto program_flags = add_program_flags(app, program);
  auto* const dashes = start_of_program(argc, argv);
  if (!parse_flags(app, static_cast<int>(dashes - argv), argv)) return exit_ok;
  options.launch_timeout = deadlines.launch;
  options.build_timeout = deadlines.build;
  const auto read_earlier_results = [&] {
    for (const auto& file : earlier_files)
      std::ranges::move(read_recording(file), std::back_inserter(options.start_from));
  };

  if (dashes != argv + argc) {
    refuse_what_a_program_ignores(app, files, options);
    read_earlier_results();
    program.command.assign(dashes + 1, argv + argc);
    program.search = std::move(options);
    return tune_whole_program(std::move(program));
  }
  for (const auto* const flag : program_flags) {
    if (*flag) throw InputError(flag->get_name() + " is for a program. Name one at the end, as in: -- ./app");
  }
  if (*replays) {
    refuse_what_a_replay_ignores(app, files);
    read_earlier_results();
    return replay_file(recording, files.assignments(), options);
  }
  files.validate();
  if (files.empty())
    throw InputError(
        "there is nothing to tune. Give a spec, a T1 file or a .cl file, or a program after --; see clgauge "
        "tune --help.");
  if (files.wants_spec_printed() || dry_run) reserve_standard_output();
  if (files.wants_spec_printed()) {
    print_result(files.spec_to_print(options.device));
    return exit_ok;
  }
  if (dry_run) return count_spaces(files, options.device);

  const auto ranks = no_mpi ? nullptr : join_job();
  // Not before: joining may replace this process.
  const auto named_out = std::exchange(options.out, reserve_standard_output(options.out));
  std::optional<RemoteWorkers> remote_workers;
  if (ranks) {
    auto task = joined(files.names(), " ");
    for (const auto& assignment : files.assignments()) task += " --set " + assignment;
    if (!options.out.empty()) task += " --out " + named_out.string();
    if (ranks->in_job().rank > 0) {
      relay_for_rank_zero(*ranks, options, task);
      return exit_ok;
    }
    remote_workers.emplace(*ranks, options, task);
  }
  require_safe_tune_output(options.out, files.paths());
  // The other ranks read no files, so a device that one names would be rank 0's alone.
  files.complete(options, !ranks);
  read_earlier_results();
  // Now, and not when the search has used its budget.
  if (checks) load_simulator();
  return tune_on_devices(files, std::move(options), remote_workers ? &*remote_workers : nullptr,
                         checks ? FinalistCheck(check_finalists) : FinalistCheck());
}

}  // namespace clgauge
