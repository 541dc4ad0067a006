#include "clgauge/trace/host/trace.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "clgauge/cli/commands.hpp"
#include "clgauge/cli/program_flags.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {

int trace_command(int argc, char** argv) {
  CLI::App app(
      "Profiles an OpenCL program, captures its kernels as specs, or applies their tuning, with no "
      "recompiling.",
      "clgauge trace");
  app.footer(R"(Examples:
  clgauge trace --out timeline.json -- ./app --its-flag
  clgauge trace --capture kernels/ -- ./app
  clgauge tune kernels/*.json --out tuned.json
  clgauge trace --apply tuned.json -- ./app)");
  TraceOptions options;
  const CLI::Validator has_text(
      [](const std::string& word) { return word.empty() ? "the name is empty" : ""; }, "");
  app.add_option("--out", options.out, "Write a timeline that Perfetto opens")
      ->type_name("FILE")
      ->check(has_text);
  auto* const capture = app.add_option("--capture", options.capture, "Write a spec here for each hot launch")
                            ->type_name("DIR")
                            ->check(has_text);
  add_capture_limit_flag(app, options.capture_limit)->needs(capture);
  add_repeated_flag(app, "--kernel", options.kernels, "NAME",
                    "Capture only this kernel, hot or not. May be repeated")
      ->needs(capture);
  auto* const apply = app.add_option("--apply", options.apply,
                                     "Use what tune found for the program, or for its captured specs")
                          ->type_name("TUNED.json")
                          ->check(has_text);
  add_past_limit_flag(app, options.allows_past_limit)->needs(apply);
  app.add_option("--timing", options.timing,
                 "Which launches to time. With no --out, a GPU's default is sampled, or with --apply none")
      ->check(CLI::IsMember({"all", "sampled", "none"}).description(""))
      ->type_name("all|sampled|none");
  add_preload_flag(app, options.preload);
  std::vector<std::string> strays;
  app.add_option("PROGRAM", strays, "The program and its arguments, after --")->type_name("");
  app.positionals_at_end();

  auto* const end = argv + argc;
  auto* const dashes = std::find(argv, end, std::string_view("--"));
  if (!parse_flags(app, static_cast<int>(dashes - argv), argv)) return exit_ok;
  if (!strays.empty() || end - dashes < 2)
    throw InputError("the program must come after --, as in: clgauge trace --out timeline.json -- ./app");
  if (options.timing == "none" && *capture)
    throw InputError("--capture needs times to find the hot launches. Leave out --timing none.");
  options.command.assign(dashes + 1, end);
  return trace_program(options);
}

}  // namespace clgauge
