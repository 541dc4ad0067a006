#include <CLI/CLI.hpp>
#include <future>

#include "clgauge/cli/commands.hpp"
#include "clgauge/cli/gate.hpp"
#include "clgauge/compare/common_clock.hpp"
#include "clgauge/compare/compare_runs.hpp"
#include "clgauge/compare/name_filter.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {

int compare_command(int argc, char** argv) {
  CLI::App app(
      "Says which benchmarks became slower between saved runs. Exits with 1 if any did, or now fails.",
      "clgauge compare");
  app.footer(R"(Examples:
  clgauge compare base.json new.json
  clgauge compare past-runs/ new.json --threshold 10% --out comment.md
  clgauge compare base.json new.json --counter bytes_per_second)");
  Gate gate(app, "A Google Benchmark JSON file or a trace, gzipped or not, or a folder of them");
  std::string history_folder;
  app.add_option("--history", history_folder, "Past runs, whose spread is the noise (default: a BASE folder)")
      ->type_name("FOLDER");
  std::string pattern;
  app.add_option("--benchmark_filter", pattern, "Only the benchmarks that match; with a - first, the others")
      ->type_name("REGEX");
  if (!parse_flags(app, argc, argv)) return exit_ok;
  const auto criteria = gate.validate(history_folder);
  const NameFilter filter(pattern);

  // Parsing is most of the work.
  auto reading_next = std::async([&] { return read_run_set(gate.next(), criteria.figure, gate.base()); });
  auto base = read_run_set(gate.base(), criteria.figure, gate.next());
  auto next = reading_next.get();
  auto history =
      history_folder.empty() ? RunSet() : read_run_set(history_folder, criteria.figure, gate.next());
  if (!pattern.empty()) {
    filter.apply_to(base);
    filter.apply_to(next);
  }
  std::vector<RecordedRun*> runs;
  for (auto* const set : {&base, &next, &history}) {
    for (auto& run : set->runs) runs.push_back(&run);
  }
  const auto clock_warnings = use_common_clock(runs, criteria.figure);
  auto comparison = compare_runs(base, next, criteria, history_folder.empty() ? nullptr : &history,
                                 gate.fails_on(Verdict::skipped));
  for (const auto& warning : clock_warnings) comparison.warn(warning);
  // It was a saved run that was interrupted, and a shell must not take it that this command was.
  const int status = gate.publish(comparison);
  return status == exit_interrupted ? exit_failed : status;
}

}  // namespace clgauge
