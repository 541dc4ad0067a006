#include "clgauge/trace/host/program_turns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/os/terminal.hpp"
#include "clgauge/stats/summary.hpp"
#include "clgauge/text/units.hpp"
#include "clgauge/trace/host/paired_times.hpp"
#include "clgauge/trace/host/result_check.hpp"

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

// Plain sums: a quantile would miss the calls that do more work than the others.
Nanoseconds kernel_time_in(const QuietRun& run, layer::Key key) {
  const auto* const launch = find_launch(run.launches, key);
  return Nanoseconds(launch != nullptr ? launch->time : 0);
}

Nanoseconds kernel_time_in(const QuietRun& run) {
  Nanoseconds all{};
  for (const auto& [key, launch] : run.launches) all += Nanoseconds(launch.time);
  return all;
}

class ProgramTurns {
 public:
  ProgramTurns(CapturedProgram& program, const ProgramTuneOptions& options)
      : runs_(program, options), options_(options) {}

  ProgramGain run() {
    if (runs_.hopeful().empty()) return {};
    check_results_in_program(runs_);
    const auto tried = runs_.hopeful().size();
    measure([&] {
      return std::ranges::all_of(runs_.hopeful(), [&](const HotLaunch* hot) {
        const auto times = times_of(*hot);
        return times.pairs() == 0 || times.shows_gain() || times.rules_out_gain();
      });
    });
    for (auto* const hot : runs_.hopeful()) judge(*hot);
    if (runs_.hopeful().size() < tried) pairs_.clear();
    measure([&] { return times_of_all_kernels().shows_gain(); });
    // It also leaves the program's files as no winner wrote them, and fills the program's own caches.
    runs_.run_untraced();
    return gain();
  }

 private:
  void measure(const std::function<bool()>& is_settled) {
    const auto allowed =
        std::max(least_time_for_turns, turns_share_of_budget * options_.search.max_time.value_or(Seconds()));
    const auto start = std::chrono::steady_clock::now();
    const auto wants_more = [&] {
      return pairs_.size() < most_pairs_of_runs && std::chrono::steady_clock::now() - start < allowed &&
             !is_settled();
    };
    while (!runs_.hopeful().empty() && (pairs_.size() < PairedTimes::fewest_pairs || wants_more())) {
      show_progress(
          fmt::format("running the program with and without the tunings, pair {}", pairs_.size() + 1));
      const bool tuned_leads = pairs_.size() % 2 == 1;
      PairOfRuns pair;
      for (const bool is_tuned : {tuned_leads, !tuned_leads})
        (is_tuned ? pair.tuned : pair.own) =
            runs_.run_with(is_tuned ? runs_.hopeful() : std::vector<HotLaunch*>(), false);
      if (pair.tuned.ending.failure) runs_.reject_all("with the tunings, " + *pair.tuned.ending.failure);
      pairs_.push_back(std::move(pair));
    }
  }

  PairedTimes times_by(const std::function<Nanoseconds(const QuietRun&)>& figure) const {
    PairedTimes times;
    for (const auto& [own, tuned] : pairs_) times.add(figure(own), figure(tuned));
    return times;
  }

  PairedTimes times_of(const HotLaunch& hot) const {
    return times_by([&](const QuietRun& run) { return kernel_time_in(run, hot.key); });
  }

  PairedTimes times_of_all_kernels() const {
    return times_by([](const QuietRun& run) { return kernel_time_in(run); });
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

  ProgramGain::Times whole_run() const {
    std::vector<double> untraced(PairedTimes::fewest_pairs);
    for (auto& time : untraced) time = runs_.run_untraced().count();
    return {Nanoseconds(stats::median(untraced)),
            times_by([](const QuietRun& run) { return run.summary.ending.elapsed; }).medians().tuned};
  }

  /// Not an objection, since a program may print its own time, rounded.
  std::vector<std::string> output_warnings() const {
    const auto& first = pairs_.front();
    const bool repeats = std::ranges::all_of(pairs_, [&](const PairOfRuns& pair) {
      return pair.own.ending.output == first.own.ending.output &&
             pair.tuned.ending.output == first.tuned.ending.output;
    });
    if (!repeats || first.own.ending.output == first.tuned.ending.output) return {};
    return {
        "the program always prints one thing with the tunings, and another without. Compare the two before "
        "you use them."};
  }

  ProgramGain gain() const {
    const auto kernels = times_of_all_kernels();
    if (runs_.hopeful().empty() || kernels.pairs() == 0) return {};
    const auto medians = kernels.medians();
    if (kernels.rules_out_gain() || medians.tuned >= medians.own) {
      runs_.reject_all(
          "it was faster, but all the kernels together gained too little to pay for applying it");
      return {};
    }
    const auto [least, most] = std::ranges::minmax(kernels.speed_ups());
    return {.launches = {},
            .pairs = kernels.pairs(),
            .kernels = medians,
            .least_speed_up = least,
            .most_speed_up = most,
            .is_beyond_noise = kernels.shows_gain(),
            .whole_run = whole_run(),
            .warnings = output_warnings()};
  }

  ProgramRuns runs_;
  const ProgramTuneOptions& options_;
  std::vector<PairOfRuns> pairs_;
};

}  // namespace

ProgramGain try_in_program(CapturedProgram& program, const ProgramTuneOptions& options) {
  return ProgramTurns(program, options).run();
}

}  // namespace clgauge
