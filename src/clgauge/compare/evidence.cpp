#include "clgauge/compare/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <list>

#include "clgauge/compare/level.hpp"

namespace clgauge {
namespace {

void count_failures(Evidence::Failures& failures, const RecordedBenchmark& benchmark) {
  const auto good = benchmark.aggregates ? benchmark.aggregates->count : benchmark.values.size();
  if (!benchmark.error && good == 0) return;
  failures.good += good;
  failures.latest_good = good;
  failures.latest_count = benchmark.error ? std::max<std::size_t>(benchmark.failures, 1) : 0;
  failures.latest_runs = good == 0 ? failures.latest_runs + 1 : 0;
  if (!benchmark.error) return;
  failures.message = *benchmark.error;
  failures.messages.insert(failures.message);
  failures.count += failures.latest_count;
}

bool is_zero_value(const RecordedBenchmark::Value& one) { return one.value == 0; }

/// A clock that gives 0 now and then must not hide what the other repetitions show.
bool has_a_few_zeros(const RecordedBenchmark& benchmark) {
  const auto zeros = std::ranges::count_if(benchmark.values, is_zero_value);
  return zeros > 0 && 2 * zeros < std::ssize(benchmark.values);
}

}  // namespace

std::vector<double> Evidence::run_logs() const {
  std::vector<double> logs;
  logs.reserve(runs.size());
  for (const auto& one : runs) logs.push_back(one.log_value);
  return logs;
}

stats::Estimate Evidence::level_of(std::span<const double> logs, std::size_t trimmed) const {
  auto estimate = trimmed > 0 ? stats::estimate_trimmed_mean(logs, trimmed) : stats::estimate_mean(logs);
  estimate.variance = std::max(estimate.variance, least_variance / static_cast<double>(logs.size()));
  if (lent && lent->variance >= estimate.variance) return {estimate.value, lent->variance, lent->degrees};
  return estimate;
}

RunIndex::RunIndex(const RunSet& set, std::string figure) : figure_(std::move(figure)) {
  if (!set.runs.empty()) positions_.reserve(set.runs.back().benchmarks.size());
  for (const auto& run : set.runs) {
    for (const auto& benchmark : run.benchmarks) {
      const auto [entry, is_new] = positions_.try_emplace(benchmark.name, names_.size());
      if (is_new) names_.push_back(benchmark.name);
      auto& seen = is_new ? occurrences_.emplace_back() : occurrences_[entry->second];
      if (!seen.empty() && !run.interrupted) superseded_.insert(seen.back().run);
      seen.push_back({&run, &benchmark});
    }
  }
}

const std::vector<RunIndex::Occurrence>* RunIndex::occurrences_of(std::string_view name) const {
  if (next_position_ >= names_.size() || names_[next_position_] != name) {
    const auto found = positions_.find(name);
    if (found == positions_.end()) return nullptr;
    next_position_ = found->second;
  }
  return &occurrences_[next_position_++];
}

bool RunIndex::was_dropped(std::string_view name) const {
  return superseded_.contains(occurrences_of(name)->back().run);
}

Evidence RunIndex::evidence(std::string_view name) const {
  const auto* const occurrences = occurrences_of(name);
  if (occurrences == nullptr) return {};
  Evidence evidence;
  std::vector<const RecordedBenchmark*> measured;
  std::vector<SideOutcome> outcomes;
  const bool is_time = is_time_figure(figure_) && occurrences->front().benchmark->tally == Tally::none;
  std::list<RecordedBenchmark> without_zeros;
  std::size_t zero_runs = 0;
  for (auto [run, benchmark] : *occurrences) {
    count_failures(evidence.failures, *benchmark);
    if (benchmark->skipped) evidence.skipped = benchmark->skipped;
    if (is_time && has_a_few_zeros(*benchmark)) {
      std::erase_if(without_zeros.emplace_back(*benchmark).values, is_zero_value);
      benchmark = &without_zeros.back();
    }
    auto outcome = outcome_of_good_repetitions(*benchmark, figure_);
    if (!outcome.measured()) {
      if (outcomes.empty()) evidence.outcome = std::move(outcome);
      continue;
    }
    if (is_time && !outcome.is_positive && ++zero_runs < measured.size()) continue;
    evidence.outcome = outcomes.emplace_back(std::move(outcome));
    evidence.verified = benchmark->verified;
    if (!evidence.outcome.is_positive) continue;
    evidence.runs.push_back({run, std::log(evidence.outcome.value)});
    measured.push_back(benchmark);
  }
  if (evidence.outcome.is_positive) estimate_level(evidence, measured);
  for (const auto& recent : std::span(outcomes).last(std::min(outcomes.size(), runs_for_a_spread))) {
    evidence.outcome.widen_to(recent);
  }
  return evidence;
}

}  // namespace clgauge
