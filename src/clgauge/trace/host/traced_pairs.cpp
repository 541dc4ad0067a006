#include "clgauge/trace/host/traced_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/compare/name_filter.hpp"
#include "clgauge/compare/side_trees.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/formats/trace_rows.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/trace/host/quiet_run.hpp"
#include "clgauge/trace/host/trace_file.hpp"
#include "clgauge/trace/host/traced_program.hpp"

namespace clgauge {
namespace {

struct TracedSide {
  std::optional<std::string> failure;
  std::size_t output_hash = 0;
  RecordedRun rows;

  SideOutcome outcome(const std::string& name) const {
    if (failure) return SideOutcome::of_failure(*failure);
    const auto row = std::ranges::find(rows.benchmarks, name, &RecordedBenchmark::name);
    return row == rows.benchmarks.end() ? SideOutcome() : outcome_of(*row, "real_time");
  }
};

class TracedPairs : public PairSource {
 public:
  explicit TracedPairs(ProgramPairOptions options)
      : options_(std::move(options)), launcher_(options_.device, options_.timeout) {
    const NameFilter filter(options_.filter);
    const SideTrees trees({find_executable(options_.programs[0]), find_executable(options_.programs[1])},
                          true);
    for (const std::size_t side : {0, 1}) {
      const auto& given = options_.folders[side];
      folders_[side] = given.empty() ? trees.working_folder(side) : real_path(given);
    }
    if (trees.is_one_path() && folders_[0] == folders_[1]) warnings.emplace_back(only_noise_warning);
    show_progress("running both programs once");
    first_runs_ = {run_side(0), run_side(1)};
    require_working_base();
    for (const auto& side : first_runs_) {
      for (const auto& row : side.rows.benchmarks) {
        if (filter.keeps(row.name) && std::ranges::count(names_, row.name) == 0) names_.push_back(row.name);
      }
    }
    if (names_.empty()) {
      throw InputError(printable(fmt::format("--benchmark_filter: '{}' matches no row. The first is '{}'.",
                                             options_.filter, first_runs_[0].rows.benchmarks.front().name)));
    }
    pairs_used_.resize(names_.size());
    for (auto& sentence : machine_differences(first_runs_[1].rows, {first_runs_[0].rows}))
      warnings.push_back(std::move(sentence));
  }

  std::vector<Entry> entries() const override {
    std::vector<Entry> all(names_.size());
    std::ranges::transform(names_, all.begin(), [&](const auto& name) {
      return Entry{name, first_runs_[0].outcome(name).measured() && first_runs_[1].outcome(name).measured()};
    });
    return all;
  }

  /// One busy moment can double the time of one half of a pair.
  std::size_t least_pairs() const override { return 3; }

  BothSides<SideOutcome> measure(std::size_t entry, std::size_t first) override {
    const auto index = pairs_used_[entry]++;
    if (index == pairs_.size()) run_pair(first);
    marks[entry].differs =
        names_[entry] == launch_count_row && prints_other_output() ? "the standard output" : "";
    return {pairs_[index][0].outcome(names_[entry]), pairs_[index][1].outcome(names_[entry])};
  }

 private:
  TracedSide run_side(std::size_t side) {
    TraceOptions trace{.command = {options_.programs[side]}};
    std::ranges::copy(options_.arguments, std::back_inserter(trace.command));
    const auto run = run_quietly(launcher_, trace, folders_[side]);
    for (const auto& warning : run.summary.warnings) {
      auto sentence = fmt::format("{}: {}", side_names[side], warning);
      if (std::ranges::count(warnings, sentence) == 0) warnings.push_back(std::move(sentence));
    }
    return {
        run.ending.failure, std::hash<std::string>()(run.ending.output),
        rows_of_trace(parse_trace(trace_file_text(Recording(false), run.summary), trace.command.front()))};
  }

  /// Each row has its own idea of who goes first, so only every other pair follows it.
  void run_pair(std::size_t first) {
    leader_ = pairs_.size() % 2 == 0 ? first : 1 - leader_;
    BothSides<TracedSide> pair;
    for (const auto side : {leader_, 1 - leader_}) pair[side] = run_side(side);
    pairs_.push_back(std::move(pair));
  }

  void require_working_base() const {
    const auto& base = first_runs_[0];
    if (base.failure) {
      throw InputError(printable(
          fmt::format("{}: {}. It ran in {}: check the words after --, or choose a folder with --base-dir.",
                      options_.programs[0], *base.failure, folders_[0].string())));
    }
    if (base.rows.benchmarks.empty()) {
      throw InputError(
          fmt::format("{0}: no kernel or transfer was seen. To learn why, run: clgauge trace -- {0}",
                      options_.programs[0]));
    }
  }

  /// Only where each side always prints the same, which a program that prints its times does not.
  bool prints_other_output() const {
    const auto repeats = [&](const auto& pair) {
      return pair[0].output_hash == first_runs_[0].output_hash &&
             pair[1].output_hash == first_runs_[1].output_hash;
    };
    return first_runs_[0].output_hash != first_runs_[1].output_hash && std::ranges::all_of(pairs_, repeats);
  }

  ProgramPairOptions options_;
  Launcher launcher_;
  BothSides<std::filesystem::path> folders_;
  /// They give the names and fill the drivers' caches. Their times are not used.
  BothSides<TracedSide> first_runs_;
  std::vector<std::string> names_;
  std::vector<BothSides<TracedSide>> pairs_;
  /// By entry.
  std::vector<std::size_t> pairs_used_;
  std::size_t leader_ = 0;
};

}  // namespace

std::unique_ptr<PairSource> traced_pairs(ProgramPairOptions options) {
  if (options.figure != "real_time")
    throw InputError("--counter is not for --trace, whose rows are device times and counts. Leave it out.");
  return std::make_unique<TracedPairs>(std::move(options));
}

}  // namespace clgauge
