#include "clgauge/tune/loop/search.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "clgauge/tune/execution/job_count.hpp"
#include "clgauge/tune/execution/scheduler.hpp"
#include "clgauge/tune/loop/final_race.hpp"
#include "clgauge/tune/loop/opening.hpp"
#include "clgauge/tune/persistence/lookup.hpp"

namespace clgauge {
namespace {

constexpr Seconds race_time{1};
/// Of a budget in time, the share that is kept for the final race.
constexpr double race_share = 0.15;
/// One mistake in the spec that fails this many candidates, and every one so far, will fail the rest.
constexpr std::size_t failures_that_prove_bad_input = 16;

class Search {
 public:
  /// A strategy that learns gets no more than `most_in_flight` candidates ahead of their results.
  Search(Tuning& tuning, const Survey& survey, const CandidateSpace& space,
         std::unique_ptr<Strategy> strategy, std::size_t most_in_flight, Ledger& ledger,
         const TuneOptions& options)
      : tuning_(tuning),
        space_(space),
        ledger_(ledger),
        options_(options),
        strategy_(std::move(strategy)),
        most_in_flight_(strategy_->learns() ? most_in_flight : SIZE_MAX),
        yardsticks_{survey.baseline},
        begun_at_(ledger.elapsed()) {
    if (survey.heuristic) yardsticks_.push_back(*survey.heuristic);
    for (const auto& outcome : ledger.outcomes()) {
      asked_.insert(identity_of(outcome.candidate));
      tell_strategy(outcome);
    }
  }

  Scheduler::Search steps() {
    return {[this] { return next(); }, [this] { return has_time(); },
            [this](const Outcome& outcome) { finished(outcome); }};
  }

  Seconds race_budget() const {
    return options_.max_time ? std::min(race_time, race_share * *options_.max_time) : race_time;
  }

  void report_progress(bool racing) const {
    if (!options_.on_progress) return;
    const auto done = tuning_.trials.size();
    const auto planned =
        std::max(done, std::min(tuning_.space_size, options_.max_evaluations.value_or(SIZE_MAX)));
    std::optional<Seconds> left;
    if (const auto fresh = done - tuning_.resumed; fresh > 0) {
      left = (ledger_.elapsed() - begun_at_) * (planned - done) / fresh + race_budget();
    }
    if (options_.max_time)
      left = std::min(left.value_or(Seconds::max()),
                      std::max(*options_.max_time - ledger_.elapsed(), Seconds(0)));
    options_.on_progress({tuning_, planned, left, racing});
  }

  /// Throws if every result so far is the same mistake in the spec.
  void refuse_bad_input() const {
    const auto& outcomes = ledger_.outcomes();
    const auto is_the_mistake = [&](const Outcome& one) {
      return one.bad_input && one.trial.measurement.message == outcomes.front().trial.measurement.message;
    };
    if (!outcomes.empty() && std::ranges::all_of(outcomes, is_the_mistake))
      throw InputError(outcomes.front().trial.measurement.message);
  }

 private:
  std::optional<Candidate> next() {
    while (asked_.size() < options_.max_evaluations.value_or(SIZE_MAX) &&
           asked_.size() - ledger_.outcomes().size() < most_in_flight_) {
      auto candidate = next_yardstick_ < yardsticks_.size() ? yardsticks_[next_yardstick_++] : ask_strategy();
      if (!candidate || asked_.insert(identity_of(*candidate)).second) return candidate;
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
      strategy_->tell({*point, cost_of(outcome.trial.measurement)});
  }

  // However small the budget, there is one trial.
  bool has_time() const {
    return !options_.max_time || asked_.empty() || ledger_.elapsed() + race_budget() < *options_.max_time;
  }

  void finished(const Outcome& outcome) {
    tell_strategy(outcome);
    if (ledger_.outcomes().size() == failures_that_prove_bad_input) refuse_bad_input();
    report_progress(false);
  }

  Tuning& tuning_;
  const CandidateSpace& space_;
  Ledger& ledger_;
  const TuneOptions& options_;
  std::unique_ptr<Strategy> strategy_;
  std::size_t most_in_flight_;
  std::vector<Candidate> yardsticks_;
  std::size_t next_yardstick_ = 0;
  std::set<std::string> asked_;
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

}  // namespace

Tuning tune_workload(const Workload& workload, WorkerPool& pool, Journal& journal, const TuneOptions& options,
                     const std::vector<Tuning>& finished) {
  const auto start = HostClock::now();
  pool.switch_to(workload);
  const auto survey = survey_workload(pool, workload);
  const CandidateSpace space(workload, survey.limits);

  Tuning tuning;
  tuning.name = workload.spec_name();
  tuning.kernel = workload.kernel(survey.baseline.parameters, Role::candidate).kernel;
  tuning.sizes = workload.sizes();
  tuning.device = survey.device;
  tuning.fingerprint = fingerprint_text(workload);
  tuning.standard = survey.standard;
  tuning.space_size = static_cast<std::size_t>(std::min(space.size(), largest_exact_count)) +
                      (survey.baseline.local == LocalSize::driver() ? 1 : 0);
  tuning.space_size_is_estimate = !space.size_is_exact() || space.size() > largest_exact_count;

  const bool on_cpu = survey.device.type == DeviceType::cpu;
  const auto budget = static_cast<double>(options.max_evaluations.value_or(SIZE_MAX));
  const auto jobs = options.jobs > 0 ? std::vector(pool.stations().size(), options.jobs)
                                     : default_job_counts(pool.stations(), survey,
                                                          std::min(space.configuration_count(), budget));
  Ledger ledger(tuning, workload, space, journal, options, start);
  Search search(tuning, survey, space, begin_strategy(tuning, space, options, finished),
                learning_window(jobs, on_cpu, options), ledger, options);
  try {
    search.report_progress(false);
    Scheduler(pool, ledger, jobs, on_cpu, search.steps()).run();
    search.refuse_bad_input();
    search.report_progress(true);
    run_final_race(pool, ledger, survey, search.race_budget());
  } catch (const Interrupted&) {
    tuning.interrupted = true;
  }
  // The heuristic's choice may be one that the search would not have listed.
  tuning.space_size = std::max(tuning.space_size, tuning.trials.size());
  declare_results(tuning, ledger, survey);
  if (tuning.best) tuning.work = workload.work(tuning.best->parameters);
  return tuning;
}

}  // namespace clgauge
