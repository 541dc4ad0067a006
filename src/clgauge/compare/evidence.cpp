#include "clgauge/compare/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "clgauge/stats/summary.hpp"

namespace clgauge {
namespace {

/// The logarithms of its repetitions, a list for each process.
std::vector<std::vector<double>> logs_by_process(const RecordedBenchmark& benchmark) {
  if (benchmark.aggregates) return {{std::log(benchmark.aggregates->mean)}};
  std::map<std::size_t, std::vector<double>> by_process;
  for (const auto& one : benchmark.values) by_process[one.process].push_back(std::log(one.value));
  std::vector<std::vector<double>> lists;
  lists.reserve(by_process.size());
  for (auto& entry : by_process) lists.push_back(std::move(entry.second));
  return lists;
}

}  // namespace

std::vector<double> Evidence::run_logs() const {
  std::vector<double> logs;
  logs.reserve(runs.size());
  for (const auto& one : runs) logs.push_back(one.log_value);
  return logs;
}

RunIndex::RunIndex(const RunSet& set, std::string figure) : figure_(std::move(figure)) {
  for (const auto& run : set.runs) {
    for (const auto& benchmark : run.benchmarks) {
      auto& seen = occurrences_[benchmark.name];
      if (seen.empty()) names_.push_back(benchmark.name);
      if (!seen.empty() && !run.interrupted) superseded_.insert(seen.back().run);
      seen.push_back({&run, &benchmark});
    }
  }
}

bool RunIndex::was_dropped(std::string_view name) const {
  return superseded_.contains(occurrences_.at(name).back().run);
}

Evidence RunIndex::evidence(std::string_view name, Failures failures) const {
  const auto found = occurrences_.find(name);
  if (found == occurrences_.end()) return {};
  Evidence evidence;
  std::vector<const RecordedBenchmark*> measured;
  std::vector<SideOutcome> outcomes;
  for (const auto& [run, benchmark] : found->second) {
    auto outcome = outcome_of(*benchmark, figure_);
    if (outcome.measured()) outcomes.push_back(outcome);
    if (!outcome.measured() && failures == Failures::none) continue;
    evidence.outcome = std::move(outcome);
    if (evidence.outcome.state == SideOutcome::State::failed && failures == Failures::any) break;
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

void RunIndex::estimate_level(Evidence& evidence, const std::vector<const RecordedBenchmark*>& measured) {
  const auto take = [&](const std::vector<double>& logs, Replicate replicate) {
    evidence.level = stats::estimate_mean(logs);
    evidence.count = logs.size();
    evidence.replicate = replicate;
  };
  if (measured.size() >= runs_for_a_spread) return take(evidence.run_logs(), Replicate::run);

  std::vector<double> process_logs;
  std::vector<double> repetition_logs;
  for (const auto* const benchmark : measured) {
    for (auto& logs : logs_by_process(*benchmark)) {
      process_logs.push_back(stats::mean(logs));
      repetition_logs = std::move(logs);
    }
  }
  if (process_logs.size() > 1) return take(process_logs, Replicate::process);
  take(repetition_logs, Replicate::repetition);
  if (const auto& aggregates = measured.front()->aggregates) {
    // To first order, a logarithm's deviation is the coefficient of variation.
    const auto count = static_cast<double>(evidence.count = aggregates->count);
    evidence.level.variance = count > 1 ? std::pow(aggregates->deviation / aggregates->mean, 2) / count : 0;
    evidence.level.degrees = count - 1;
  }
}

}  // namespace clgauge
