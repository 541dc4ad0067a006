#include "clgauge/tune/loop/search.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <set>

#include "clgauge/results/objective.hpp"
#include "clgauge/spec/spec.hpp"
#include "clgauge/tune/execution/job_count.hpp"
#include "clgauge/tune/execution/scheduler.hpp"
#include "clgauge/tune/loop/final_race.hpp"
#include "clgauge/tune/loop/guess_notes.hpp"
#include "clgauge/tune/loop/majority.hpp"
#include "clgauge/tune/loop/parameter_effects.hpp"
#include "clgauge/tune/loop/step_local_search.hpp"
#include "clgauge/tune/loop/strategy_setup.hpp"
#include "clgauge/tune/persistence/lookup.hpp"

namespace clgauge {
namespace {

constexpr Seconds race_time{1};
/// Of a budget in time, the share that is kept for the final race.
constexpr double race_share = 0.15;
/// Of a budget that does not cover a job's configurations, the share that is kept for its steps' local sizes.
constexpr double step_locals_share = 1.0 / 3;
/// One mistake in the spec that fails this many candidates, and every one so far, will fail the rest.
constexpr std::size_t failures_that_prove_bad_input = 16;

Seconds race_budget_of(const TuneOptions& options) {
  return options.max_time ? std::min(race_time, race_share * *options.max_time) : race_time;
}

class Search {
 public:
  /// A strategy that learns gets no more than `most_in_flight` candidates ahead of their results.
  /// A `new_standard` is tried before all others.
  Search(Tuning& tuning, const WorkloadProbe& probe, const CandidateSpace& space,
         std::unique_ptr<Strategy> strategy, std::size_t most_in_flight, TrialStore& store,
         Majority& majority, const std::optional<Candidate>& new_standard, const TuneOptions& options)
      : tuning_(tuning),
        space_(space),
        store_(store),
        majority_(majority),
        options_(options),
        strategy_(std::move(strategy)),
        most_in_flight_(strategy_->learns() ? most_in_flight : SIZE_MAX),
        baselines_{probe.baseline},
        owes_a_trial_(new_standard || store.outcomes().empty()),
        begun_at_(store.elapsed()) {
    if (new_standard) baselines_.insert(baselines_.begin(), *new_standard);
    if (probe.heuristic) baselines_.push_back(*probe.heuristic);
    for (const auto& outcome : store.outcomes()) {
      asked_.insert(identity_of(outcome.candidate));
      tell_strategy(outcome);
    }
  }

  Scheduler::Search steps() {
    return {[this] { return next(); }, [this] { return has_time(); },
            [this](const Outcome& outcome) { finished(outcome); }};
  }

  void report_progress(bool racing) const {
    if (!options_.on_progress) return;
    const auto done = tuning_.trials.size();
    const auto planned =
        std::max(done, std::min(tuning_.space_size, options_.max_evaluations.value_or(SIZE_MAX)));
    std::optional<Seconds> left;
    if (const auto fresh = done - tuning_.resumed; fresh > 0) {
      left = (store_.elapsed() - begun_at_) * (planned - done) / fresh + race_budget_of(options_);
    }
    if (options_.max_time)
      left = std::min(left.value_or(Seconds::max()),
                      std::max(*options_.max_time - store_.elapsed(), Seconds(0)));
    options_.on_progress({tuning_, planned, left, racing});
  }

  /// Throws if every result so far is the same mistake in the spec.
  void refuse_bad_input() const {
    const auto& outcomes = store_.outcomes();
    const auto is_the_mistake = [&](const Outcome& one) {
      return one.bad_input && one.trial.measurement.message == outcomes.front().trial.measurement.message;
    };
    if (!outcomes.empty() && std::ranges::all_of(outcomes, is_the_mistake))
      throw InputError(outcomes.front().trial.measurement.message);
  }

 private:
  std::optional<Candidate> next() {
    while (!majority_.wants_a_vote() && asked_.size() < options_.max_evaluations.value_or(SIZE_MAX) &&
           asked_.size() - store_.outcomes().size() < most_in_flight_) {
      auto candidate = next_baseline_ < baselines_.size() ? baselines_[next_baseline_++] : ask_strategy();
      if (candidate && !asked_.insert(identity_of(*candidate)).second) continue;
      owes_a_trial_ = false;
      return candidate;
    }
    return std::nullopt;
  }

  std::optional<Candidate> ask_strategy() {
    if (const auto point = strategy_->ask()) return space_.candidate_at(*point);
    tuning_.space_size = asked_.size();
    tuning_.space_size_is_estimate = false;
    return std::nullopt;
  }

  void tell_strategy(const Outcome& outcome) {
    if (const auto point = space_.point_of(outcome.candidate))
      strategy_->tell(
          {*point, outcome.trial.measurement.ok() ? cost_of(outcome.trial, tuning_.objective) : failed_cost});
  }

  // However small the budget, there is one trial.
  bool has_time() const {
    return !options_.max_time || owes_a_trial_ ||
           store_.elapsed() + race_budget_of(options_) < *options_.max_time;
  }

  void finished(const Outcome& outcome) {
    tell_strategy(outcome);
    majority_.notice(outcome);
    if (store_.outcomes().size() == failures_that_prove_bad_input) refuse_bad_input();
    report_progress(false);
  }

  Tuning& tuning_;
  const CandidateSpace& space_;
  TrialStore& store_;
  Majority& majority_;
  const TuneOptions& options_;
  std::unique_ptr<Strategy> strategy_;
  std::size_t most_in_flight_;
  std::vector<Candidate> baselines_;
  std::size_t next_baseline_ = 0;
  std::set<std::string> asked_;
  bool owes_a_trial_;
  Seconds begun_at_;
};

/// Enough to keep every worker busy, as long as the budget leaves several rounds to learn from.
std::size_t learning_window(const std::vector<std::size_t>& jobs, bool on_cpu, const TuneOptions& options) {
  constexpr std::size_t fewest_rounds_of_learning = 6;
  constexpr std::size_t harmless_window = 8;
  const auto workers = std::reduce(jobs.begin(), jobs.end());
  const auto affordable = options.max_evaluations.value_or(SIZE_MAX) / fewest_rounds_of_learning;
  return std::min(workers + (on_cpu ? workers : jobs.size()),
                  std::max({affordable, harmless_window, jobs.size()}));
}

/// Gives the candidate that should be the standard, or nothing when the search is over.
std::optional<Candidate> run_until_outvoted(Scheduler&& scheduler, Majority& majority) {
  while (true) {
    scheduler.run();
    const bool is_over = !majority.wants_a_vote();
    auto better = majority.find_better_standard();
    if (better || is_over) return better;
  }
}

TuneOptions budget_for_configurations(TuneOptions options, std::size_t configurations) {
  if (options.max_time) *options.max_time *= 1 - step_locals_share;
  if (auto& count = options.max_evaluations; count && *count < configurations)
    *count -= static_cast<std::size_t>(step_locals_share * static_cast<double>(*count));
  return options;
}

/// Hands out a list of candidates. Unless they are the `last`, one evaluation of the budget is kept.
Scheduler::Search search_through(const std::vector<Candidate>& candidates, bool last, const TrialStore& store,
                                 const TuneOptions& options, std::function<void(const Outcome&)> finished) {
  std::set<std::string> seen;
  std::deque<Candidate> left;
  const auto allowed = options.max_evaluations.value_or(SIZE_MAX) - (last ? 0 : 1);
  for (const auto& candidate : candidates) {
    if (store.find(candidate) == nullptr && store.outcomes().size() + left.size() < allowed &&
        seen.insert(identity_of(candidate)).second)
      left.push_back(candidate);
  }
  const auto next = [left]() mutable {
    std::optional<Candidate> candidate;
    if (!left.empty()) {
      candidate = std::move(left.front());
      left.pop_front();
    }
    return candidate;
  };
  const auto has_time = [&, last] {
    return !options.max_time ||
           store.elapsed() + (last ? Seconds() : race_budget_of(options)) < *options.max_time;
  };
  return {next, has_time, std::move(finished)};
}

void warn_of_idle_power(Tuning& tuning) {
  constexpr double least_busy_share = 0.7;
  if (tuning.objective == Objective::time || !tuning.best) return;
  const auto& time = tuning.best->measurement;
  if (time.median >= least_busy_share * time.host_median) return;
  tuning.warnings.emplace_back(
      "the kernel is so short that the device idles for much of each launch, so the power is partly that of "
      "an idle device. Give it more work.");
}

void warn_of_unlike_replay(Tuning& tuning, const Workload& workload) {
  if (!tuning.baseline || tuning.interrupted) return;
  if (const auto unlike = unlike_replay(workload.spec().traced, tuning.device, tuning.baseline->measurement))
    tuning.warnings.push_back(*unlike + unlike_replay_remedy);
}

void note_baseline(Tuning& tuning, const Workload& workload) {
  tuning.baseline_is_given = workload.baseline().has_value();
  if (workload.has_baseline() && !tuning.baseline_is_given)
    tuning.warnings.emplace_back(
        "the constraints rule out the spec's baseline at these sizes, so the first configuration takes its "
        "place.");
}

}  // namespace

Tuning tune_workload(const Workload& workload, WorkerPool& pool, Journal& journal, const TuneOptions& options,
                     const std::vector<Tuning>& finished, const FinalistCheck& check) {
  const auto start = HostClock::now();
  Tuning tuning;
  warn_before_search(tuning, workload, finished);
  pool.switch_to(workload);
  const auto probe = probe_workload(pool, workload, options.objective);
  const bool has_open_steps = workload.has_steps() && probe.limits;
  const CandidateSpace space(workload, has_open_steps ? std::nullopt : probe.limits);

  tuning.name = workload.spec_name();
  tuning.kernel = workload.kernel_names();
  tuning.objective = options.objective;
  tuning.sizes = workload.sizes();
  tuning.device = probe.device;
  tuning.fingerprint = fingerprint_text(workload);
  tuning.standard = probe.standard;
  note_baseline(tuning, workload);
  tuning.space_size = static_cast<std::size_t>(std::min(space.size(), largest_exact_count)) +
                      (space.point_of(probe.baseline) ? 0 : 1);
  tuning.space_size_is_estimate = !space.size_is_exact() || space.size() > largest_exact_count;

  const bool on_cpu = probe.device.type == DeviceType::cpu;
  const auto budget = static_cast<double>(options.max_evaluations.value_or(SIZE_MAX));
  const auto jobs = options.jobs > 0 ? std::vector(pool.endpoints().size(), options.jobs)
                                     : default_job_counts(pool.endpoints(), probe,
                                                          std::min(space.configuration_count(), budget));
  TrialStore store(tuning, workload, space, journal, options, start);
  Majority majority(pool, store);
  try {
    const auto first_part = has_open_steps ? budget_for_configurations(options, tuning.space_size) : options;
    std::optional<Search> search;
    std::optional<Candidate> new_standard;
    do {
      if (new_standard) store.forget_comparisons();
      search.emplace(tuning, probe, space, begin_strategy(tuning, space, first_part, finished),
                     learning_window(jobs, on_cpu, options), store, majority, new_standard, first_part);
      search->report_progress(false);
      new_standard = run_until_outvoted(Scheduler(pool, store, jobs, on_cpu, search->steps()), majority);
    } while (new_standard);
    search->refuse_bad_input();
    if (const auto warning = majority.warning()) tuning.warnings.push_back(*warning);
    const auto evaluate = [&](const std::vector<Candidate>& candidates, bool last) {
      const auto report = [&](const Outcome&) {
        ++tuning.space_size;
        search->report_progress(false);
      };
      Scheduler(pool, store, jobs, on_cpu, search_through(candidates, last, store, options, report)).run();
    };
    if (has_open_steps) search_step_locals(workload, *probe.limits, store, evaluate);
    search->report_progress(true);
    FinalistScreen screen(check, workload, tuning, store);
    run_final_race(pool, store, probe, race_budget_of(options),
                   std::bind_front(&FinalistScreen::rejects_any, &screen));
  } catch (const Interrupted&) {
    tuning.interrupted = true;
  }
  // The heuristic's choice may be one that the search would not have listed.
  tuning.space_size = std::max(tuning.space_size, tuning.trials.size());
  declare_results(tuning, store, probe);
  note_same_code(tuning, workload);
  warn_of_idle_power(tuning);
  warn_of_unlike_replay(tuning, workload);
  note_guesses(tuning, workload);
  if (tuning.best) tuning.work = workload.work(tuning.best->parameters);
  return tuning;
}

}  // namespace clgauge
