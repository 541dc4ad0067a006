#include "clgauge/tune/loop/final_race.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "clgauge/results/objective.hpp"
#include "clgauge/results/trial_settings.hpp"
#include "clgauge/tune/execution/machine_faults.hpp"
#include "clgauge/tune/execution/racing.hpp"

namespace clgauge {
namespace {

constexpr std::size_t most_leaders = 10;
/// The search's few samples can be this far off on a busy machine.
constexpr double leader_margin = 1.3;
/// Configurations. With no reference, the finalists are held against each other on other data.
constexpr std::size_t fewest_for_a_majority = 3;

/// Null if there is none.
const Outcome* outcome_of(const Candidate& candidate, const std::vector<Outcome>& outcomes) {
  const auto found = std::ranges::find(outcomes, identity_of(candidate),
                                       [](const Outcome& one) { return identity_of(one.candidate); });
  return found != outcomes.end() ? &*found : nullptr;
}

void rank_by_medians(std::vector<Outcome>& finalists, Objective objective) {
  const auto cost = [&](const Outcome& one) { return cost_of(one.trial, objective); };
  std::ranges::stable_sort(finalists, {}, cost);
  for (auto& one : finalists) one.trial.vs_best = cost(one) / cost(finalists.front());
}

/// A race from before winners were verified many times does not count.
bool has_race_of(const TrialStore& store, const std::vector<Outcome>& finalists) {
  const auto& race = store.race();
  return std::ranges::all_of(
             finalists, [&](const Outcome& one) { return outcome_of(one.candidate, race) != nullptr; }) &&
         race[position_of_winner(race, store.objective())].checked_launches > 0;
}

void record_failures(WorkerPool& pool, TrialStore& store, const std::vector<Outcome>& failures) {
  for (const auto& failure : failures) {
    const auto& result = failure.trial.measurement;
    if (result.status != Status::wrong_result) pool.discard({});
    refuse_machine_fault(result);
    if (may_be_machine_fault(result)) {
      require_control_passed(pool.ask({{"do", "control"}}));
      pool.discard({});
    }
    store.record(failure);
  }
}

}  // namespace

std::vector<Outcome> choose_finalists(const TrialStore& store, const WorkloadProbe& probe) {
  std::vector<const Outcome*> ranked;
  for (const auto& outcome : store.outcomes()) {
    if (outcome.trial.measurement.ok()) ranked.push_back(&outcome);
  }
  // Of a few samples, the median suffers from bad luck and the minimum from good.
  const auto score = [&](const Outcome* one) {
    return cost_at(one->trial, store.objective(),
                   one->trial.measurement.median + one->trial.measurement.minimum);
  };
  std::ranges::stable_sort(ranked, {}, score);

  std::vector<Outcome> finalists;
  const auto admit = [&](const Outcome* one) {
    if (one != nullptr && one->trial.measurement.ok() && outcome_of(one->candidate, finalists) == nullptr)
      finalists.push_back(*one);
  };
  for (const auto* const one : ranked) {
    if (finalists.size() == most_leaders || score(one) > leader_margin * score(ranked.front())) break;
    admit(one);
  }
  const auto safe =
      std::ranges::find_if(ranked, [](const Outcome* one) { return !one->trial.past_stated_limit; });
  if (safe != ranked.end()) admit(*safe);
  // What less energy costs in time shows beside the fastest.
  if (store.objective() != Objective::time && !ranked.empty())
    admit(std::ranges::min(ranked, {}, [](const Outcome* one) { return one->trial.measurement.median; }));
  admit(store.find(probe.baseline));
  if (probe.heuristic) admit(store.find(*probe.heuristic));
  if (probe.standard != Standard::first_candidate) return finalists;
  std::set<Configuration> configurations;
  for (const auto& finalist : finalists) configurations.insert(finalist.candidate.parameters);
  for (const auto* const one : ranked) {
    if (configurations.size() < fewest_for_a_majority &&
        configurations.insert(one->candidate.parameters).second)
      admit(one);
  }
  return finalists;
}

void run_final_race(WorkerPool& pool, TrialStore& store, const WorkloadProbe& probe, Seconds budget,
                    const std::function<bool(const std::vector<Outcome>&)>& rejects_any) {
  for (auto finalists = choose_finalists(store, probe); !finalists.empty();
       finalists = choose_finalists(store, probe)) {
    if (rejects_any(finalists)) continue;
    if (has_race_of(store, finalists)) return;
    std::vector<Candidate> candidates(finalists.size());
    std::ranges::transform(finalists, candidates.begin(), &Outcome::candidate);
    const auto event = pool.ask({{"do", "race"},
                                 {"candidates", candidates},
                                 {"first", store.first_as_json()},
                                 {"objective", name_of(store.objective())},
                                 {"seconds", budget.count()}});
    if (event.loss) {
      pool.blame_reference_for(event);
      const auto subject = static_cast<std::size_t>(event.subject);
      record_failures(
          pool, store,
          {Outcome::failed(subject < candidates.size() ? candidates[subject] : store.first().value(),
                           *event.loss)});
    } else if (event.message->contains("failures")) {
      record_failures(pool, store, event.message->at("failures"));
    } else {
      return store.record_race(race_from_json(event.message->at("outcomes")));
    }
  }
}

void declare_results(Tuning& tuning, const TrialStore& store, const WorkloadProbe& probe) {
  const bool raced = !tuning.interrupted && !store.race().empty();
  auto finalists = raced ? store.race() : choose_finalists(store, probe);
  raced ? rank_by_rounds(finalists, tuning.objective) : rank_by_medians(finalists, tuning.objective);
  for (const auto& finalist : finalists) tuning.leaders.push_back(finalist.trial);
  const auto result_of = [&](const Candidate& candidate) -> std::optional<TuningTrial> {
    const auto* outcome = outcome_of(candidate, finalists);
    if (outcome == nullptr) outcome = store.find(candidate);
    return outcome != nullptr ? std::optional(outcome->trial) : std::nullopt;
  };
  tuning.baseline = result_of(probe.baseline);
  if (probe.heuristic) tuning.heuristic = result_of(*probe.heuristic);
  if (tuning.leaders.empty()) return;
  tuning.best = tuning.leaders.front();
  tuning.checked_launches = finalists.front().checked_launches;
  tuning.data_sets = finalists.front().data_sets;
  tuning.no_gain = raced && tuning.baseline && is_as_fast_as_best(*tuning.baseline);
  const auto safe = std::ranges::find(tuning.leaders, false, &TuningTrial::past_stated_limit);
  if (tuning.best->past_stated_limit && safe != tuning.leaders.end()) tuning.best_within_limit = *safe;
}

}  // namespace clgauge
