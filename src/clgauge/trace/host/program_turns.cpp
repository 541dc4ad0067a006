#include "clgauge/trace/host/program_turns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"
#include "clgauge/trace/host/paired_times.hpp"
#include "clgauge/trace/host/quiet_run.hpp"

namespace clgauge {
namespace {

constexpr std::size_t most_pairs_of_runs = 15;
/// Past the fewest pairs, no more are begun after this part of the searches' budget.
constexpr double turns_share_of_budget = 0.25;
constexpr Seconds least_time_for_turns{10};

struct PairOfRuns {
  QuietRun own;
  QuietRun tuned;
};

Nanoseconds typical_time_in(const QuietRun& run, layer::Key key) {
  const auto* const launch = find_launch(run.launches, key);
  return launch != nullptr ? launch->typical_time : Nanoseconds();
}

Nanoseconds typical_time_in(const QuietRun& run) {
  Nanoseconds all{};
  for (const auto& [key, launch] : run.launches) all += launch.typical_time;
  return all;
}

/// Only a launch that started from the same bytes in both runs can tell.
bool computes_other_bytes(const Recording::KernelLaunch& own, const Recording::KernelLaunch& tuned) {
  return std::ranges::any_of(tuned.digests, [&](const auto& digest) {
    const auto known = own.digests.find(digest.first);
    return known != own.digests.end() && known->second.size() == 1 && known->second != digest.second;
  });
}

bool must_be_exact(const HotLaunch& hot) {
  return !hot.recipe || (hot.recipe->workload.rtol() == 0.0 && hot.recipe->workload.atol() == 0.0);
}

class ProgramTurns {
 public:
  ProgramTurns(CapturedProgram& program, const ProgramTuneOptions& options)
      : launches_(program.launches),
        options_(options),
        launcher_(options.search.device, 10 * Seconds(program.elapsed) + options.search.build_timeout) {}

  ProgramGain run() {
    check_results();
    const auto tried = hopeful().size();
    measure([&] {
      return std::ranges::all_of(hopeful(), [&](const HotLaunch* hot) {
        const auto times = times_of(*hot);
        return times.pairs() == 0 || times.shows_gain() || times.rules_out_gain();
      });
    });
    for (auto* const hot : hopeful()) judge(*hot);
    if (hopeful().size() < tried) pairs_.clear();
    measure([&] { return times_of_all_kernels().shows_gain(); });
    return gain();
  }

 private:
  std::vector<HotLaunch*> hopeful() const {
    std::vector<HotLaunch*> chosen;
    for (auto& hot : launches_) {
      if (hot.is_hopeful()) chosen.push_back(&hot);
    }
    return chosen;
  }

  void reject_all(const std::string& objection) const {
    for (auto* const hot : hopeful()) hot->reject(objection);
  }

  /// The program's own side has the same plan, switched off, so that the layer does the same for both.
  QuietRun run_once(bool is_tuned, bool takes_digests) const {
    std::vector<Tuning> tunings;
    for (const auto* const hot : hopeful())
      tunings.emplace_back(*hot->tuning).in_program->objection =
          is_tuned ? "" : "it is the other side's turn";
    auto run = run_quietly(launcher_, {.command = options_.command,
                                       .preload = options_.preload,
                                       .tunings = std::move(tunings),
                                       .takes_digests = takes_digests});
    if (is_tuned || !run.ending.failure) return run;
    throw InputError(printable(
        fmt::format("{}: worked at first, and then failed with no tuning: {}. It must allow several runs.",
                    options_.command.front(), *run.ending.failure)));
  }

  /// These runs also fill the driver's cache with the tuned kernels.
  void check_results() const {
    if (hopeful().empty()) return;
    show_progress("checking the results in the program");
    const auto own = run_once(false, true);
    // A wrong result changes the later launches' input, and so hides their own faults.
    for (std::size_t before = 0; !hopeful().empty() && hopeful().size() != before;) {
      before = hopeful().size();
      const auto tuned = run_once(true, true);
      for (auto* const hot : hopeful()) check_result(*hot, own, tuned);
      if (tuned.ending.failure && hopeful().size() == before)
        reject_all("with the tunings, " + *tuned.ending.failure);
    }
  }

  static void check_result(HotLaunch& hot, const QuietRun& own, const QuietRun& tuned) {
    const auto* const with = find_launch(tuned.launches, hot.key);
    const auto* const without = find_launch(own.launches, hot.key);
    if (with == nullptr || without == nullptr) return;
    if (with->tuned_calls == 0) {
      hot.reject(std::ranges::find(*tuned.summary.changes, hot.key, &TraceSummary::Change::launch)->reason);
    } else if (must_be_exact(hot) && computes_other_bytes(*without, *with)) {
      hot.reject("its winner gave another result in a later launch of the program");
    }
  }

  void measure(const std::function<bool()>& is_settled) {
    const auto allowed =
        std::max(least_time_for_turns, turns_share_of_budget * options_.search.max_time.value_or(Seconds()));
    const auto start = std::chrono::steady_clock::now();
    const auto wants_more = [&] {
      return pairs_.size() < most_pairs_of_runs && std::chrono::steady_clock::now() - start < allowed &&
             !is_settled();
    };
    while (!hopeful().empty() && (pairs_.size() < PairedTimes::fewest_pairs || wants_more())) {
      show_progress(
          fmt::format("running the program with and without the tunings, pair {}", pairs_.size() + 1));
      const bool tuned_leads = pairs_.size() % 2 == 1;
      PairOfRuns pair;
      for (const bool is_tuned : {tuned_leads, !tuned_leads})
        (is_tuned ? pair.tuned : pair.own) = run_once(is_tuned, false);
      if (pair.tuned.ending.failure) reject_all("with the tunings, " + *pair.tuned.ending.failure);
      pairs_.push_back(std::move(pair));
    }
  }

  PairedTimes times_by(const std::function<Nanoseconds(const QuietRun&)>& figure) const {
    PairedTimes times;
    for (const auto& [own, tuned] : pairs_) times.add(figure(own), figure(tuned));
    return times;
  }

  PairedTimes times_of(const HotLaunch& hot) const {
    return times_by([&](const QuietRun& run) { return typical_time_in(run, hot.key); });
  }

  PairedTimes times_of_all_kernels() const {
    return times_by([](const QuietRun& run) { return typical_time_in(run); });
  }

  void judge(HotLaunch& hot) const {
    const auto times = times_of(hot);
    if (times.pairs() == 0) return hot.reject("the program's later runs gave no time for it");
    hot.row.times = times.medians();
    if (times.shows_gain()) return;
    hot.reject(fmt::format("its winner ({}) was {} in the program, in {} of runs", hot.row.change,
                           times.rules_out_gain() ? "no faster" : "not clearly faster",
                           format_count(times.pairs(), "pair")));
  }

  ProgramGain gain() const {
    const auto kernels = times_of_all_kernels();
    if (hopeful().empty() || kernels.pairs() == 0) return {};
    const auto medians = kernels.medians();
    if (kernels.rules_out_gain() || medians.tuned >= medians.own) {
      reject_all("it was faster, but all the kernels together gained too little to pay for applying it");
      return {};
    }
    const auto [least, most] = std::ranges::minmax(kernels.speed_ups());
    return {.launches = {},
            .pairs = kernels.pairs(),
            .kernels = medians,
            .least_speed_up = least,
            .most_speed_up = most,
            .is_beyond_noise = kernels.shows_gain(),
            .whole_run = times_by([](const QuietRun& run) { return run.summary.ending.elapsed; }).medians(),
            .warnings = {}};
  }

  std::vector<HotLaunch>& launches_;
  const ProgramTuneOptions& options_;
  Launcher launcher_;
  std::vector<PairOfRuns> pairs_;
};

}  // namespace

ProgramGain try_in_program(CapturedProgram& program, const ProgramTuneOptions& options) {
  return ProgramTurns(program, options).run();
}

}  // namespace clgauge
