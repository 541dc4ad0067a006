#include "clgauge/tune/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "clgauge/tune/final_race.hpp"
#include "clgauge/tune/job_count.hpp"
#include "clgauge/tune/scheduler.hpp"
#include "clgauge/tune/strategy.hpp"

namespace clgauge {
namespace {

constexpr Seconds race_time{1};
/// Of a budget in time, the share that is kept for the final race.
constexpr double race_share = 0.15;
/// One mistake in the spec that fails this many candidates, and every one so far, will fail the rest.
constexpr std::size_t failures_that_prove_bad_input = 16;

class Search {
 public:
  Search(Tuning& tuning, const Survey& survey, const CandidateSpace& space, Ledger& ledger,
         const TuneOptions& options)
      : tuning_(tuning),
        ledger_(ledger),
        options_(options),
        strategy_(choose_strategy(options)(space, options.seed)),
        yardsticks_{survey.baseline},
        begun_at_(ledger.elapsed()) {
    if (survey.heuristic) yardsticks_.push_back(*survey.heuristic);
    for (const auto& outcome : ledger.outcomes()) {
      asked_.insert(identity_of(outcome.candidate));
      strategy_->tell(outcome.candidate, outcome.trial.measurement);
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
    while (asked_.size() < options_.max_evaluations.value_or(SIZE_MAX)) {
      auto candidate =
          next_yardstick_ < yardsticks_.size() ? yardsticks_[next_yardstick_++] : strategy_->ask();
      if (!candidate || asked_.insert(identity_of(*candidate)).second) return candidate;
    }
    return std::nullopt;
  }

  // However small the budget, there is one trial.
  bool has_time() const {
    return !options_.max_time || asked_.empty() || ledger_.elapsed() + race_budget() < *options_.max_time;
  }

  void finished(const Outcome& outcome) {
    strategy_->tell(outcome.candidate, outcome.trial.measurement);
    if (ledger_.outcomes().size() == failures_that_prove_bad_input) refuse_bad_input();
    report_progress(false);
  }

  const Tuning& tuning_;
  Ledger& ledger_;
  const TuneOptions& options_;
  std::unique_ptr<Strategy> strategy_;
  std::vector<Candidate> yardsticks_;
  std::size_t next_yardstick_ = 0;
  std::set<std::string> asked_;
  Seconds begun_at_;
};

}  // namespace

std::string fingerprint_text(const Workload& workload) {
  return fmt::format("{:016x}", workload.with_sizes({}).fingerprint());
}

Tuning tune_workload(const Workload& workload, WorkerPool& pool, Journal& journal,
                     const TuneOptions& options) {
  const auto start = HostClock::now();
  auto configurations = workload.space().all();
  pool.switch_to(workload);
  const auto survey = survey_workload(pool, workload, configurations);
  const auto builds = std::min(configurations.size(), options.max_evaluations.value_or(SIZE_MAX));
  const CandidateSpace space(workload, std::move(configurations), survey.limits);

  Tuning tuning;
  tuning.name = workload.spec_name();
  tuning.kernel = workload.kernel(survey.baseline.parameters, Role::candidate).kernel;
  tuning.sizes = workload.sizes();
  tuning.device = survey.device;
  tuning.fingerprint = fingerprint_text(workload);
  tuning.standard = survey.standard;
  tuning.space_size = space.size() + (survey.baseline.local == LocalSize::driver() ? 1 : 0);

  Ledger ledger(tuning, workload, journal, options, start);
  Search search(tuning, survey, space, ledger, options);
  const auto jobs = options.jobs > 0 ? options.jobs : default_job_count(survey, builds);
  try {
    search.report_progress(false);
    Scheduler(pool, ledger, jobs, survey.device.type == DeviceType::cpu, search.steps()).run();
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
