#include "clgauge/compare/verdicts.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clgauge {
namespace {

Verdict verdict_for_direction(bool rose, const Criteria& criteria) {
  return rose == criteria.higher_is_better ? Verdict::faster : Verdict::slower;
}

// A count of allocations or misses is often 0. A time of 0 is a broken benchmark, and never a gain.
void judge_around_zero(ComparedRow& row, const SideOutcome& base, const SideOutcome& next,
                       const Criteria& criteria) {
  const bool is_counter = base.tally != Tally::none || !is_time_figure(criteria.figure);
  if (is_counter && base.least == 0 && base.most == 0 && next.least == 0 && next.most == 0) {
    row.verdict = Verdict::same;
  } else if (is_counter && std::min(base.least, next.least) >= 0 &&
             (base.most < next.least || next.most < base.least)) {
    row.verdict = verdict_for_direction(base.most < next.least, criteria);
    row.note = "one side is 0, so the change is no ratio";
  } else {
    row.verdict = Verdict::inconclusive;
    row.note =
        is_counter ? "values of 0 or less have no ratio" : "a time of 0 has no ratio: give it more work";
  }
}

}  // namespace

double change_from_log(double log_ratio) { return std::expm1(std::clamp(log_ratio, -30.0, 30.0)); }

SideOutcome outcome_of(const RecordedBenchmark& benchmark, const std::string& figure) {
  return benchmark.error ? SideOutcome::of_failure(*benchmark.error)
                         : outcome_of_good_repetitions(benchmark, figure);
}

SideOutcome outcome_of_good_repetitions(const RecordedBenchmark& benchmark, const std::string& figure) {
  if (benchmark.aggregates) return SideOutcome::of_value(benchmark.aggregates->mean);
  if (benchmark.values.empty() && benchmark.error) return SideOutcome::of_failure(*benchmark.error);
  if (benchmark.values.empty())
    return {.state = SideOutcome::State::skipped,
            .message = benchmark.skipped.value_or("it has no " + figure)};
  const bool is_positive = std::ranges::all_of(benchmark.values, [](auto one) { return one.value > 0; });
  double sum = 0;
  for (const auto& one : benchmark.values) sum += is_positive ? std::log(one.value) : one.value;
  const double mean = sum / static_cast<double>(benchmark.values.size());
  SideOutcome outcome{SideOutcome::State::measured, is_positive ? std::exp(mean) : mean, is_positive};
  for (const auto& one : benchmark.values) outcome.widen_to(SideOutcome::of_value(one.value));
  outcome.tally = benchmark.tally;
  return outcome;
}

bool judge_without_ratio(ComparedRow& row, const SideOutcome& base, const SideOutcome& next,
                         const Criteria& criteria) {
  using enum SideOutcome::State;
  const auto conclude = [&](Verdict verdict, std::string note) {
    row.verdict = verdict;
    row.note = std::move(note);
    return true;
  };
  if (next.state == absent) return conclude(Verdict::removed, "");
  if (next.state == failed)
    return conclude(base.state == failed ? Verdict::still_failing : Verdict::failed, next.message);
  if (base.state == absent) return conclude(Verdict::added, next.message);
  if (next.state == skipped) return conclude(Verdict::skipped, next.message);
  if (base.state == failed) return conclude(Verdict::fixed, "was: " + base.message);
  if (base.state == skipped) return conclude(Verdict::skipped, "in the base: " + base.message);
  if (base.is_positive && next.is_positive) return false;
  judge_around_zero(row, base, next, criteria);
  return true;
}

bool judge_exact_counts(ComparedRow& row, const SideOutcome& base, const SideOutcome& next,
                        const Criteria& criteria) {
  const auto is_exact = [](const SideOutcome& side) {
    return side.tally != Tally::none && side.most - side.least < 0.5;
  };
  if (!is_exact(base) || !is_exact(next)) return false;
  judge_log_ratio(row, std::log(next.value / base.value), 0, criteria);
  return true;
}

void judge_log_ratio(ComparedRow& row, double log_ratio, double radius, const Criteria& criteria) {
  row.change = change_from_log(log_ratio);
  if (std::isfinite(radius))
    row.interval = {change_from_log(log_ratio - radius), change_from_log(log_ratio + radius)};
  const double limit = std::log1p(row.threshold);
  row.verdict = std::abs(log_ratio) - radius > limit    ? verdict_for_direction(log_ratio > 0, criteria)
                : std::abs(log_ratio) + radius <= limit ? Verdict::same
                                                        : Verdict::inconclusive;
  row.detectable.reset();
  if (row.verdict == Verdict::inconclusive && row.interval) row.detectable = change_from_log(limit + radius);
}

void judge_untested(ComparedRow& row, double log_ratio, const Criteria& criteria) {
  const auto chosen = criteria.threshold_for(row.name);
  row.threshold = chosen.value_or(1);
  row.change = change_from_log(log_ratio);
  const bool is_beyond = std::abs(log_ratio) > std::log1p(row.threshold) + 1e-12;
  row.verdict = is_beyond ? verdict_for_direction(log_ratio > 0, criteria) : Verdict::inconclusive;
  if (!is_beyond) row.detectable = row.threshold;
  row.note = std::string("measured once, so not tested: ") + (is_beyond ? "beyond " : "within ") +
             (chosen ? "the threshold" : "2x");
}

void judge_if_gross(ComparedRow& row, double least_log_ratio, const Criteria& criteria) {
  if (std::abs(least_log_ratio) <= std::log1p(std::max(row.threshold, 1.0))) return;
  row.verdict = verdict_for_direction(least_log_ratio > 0, criteria);
  row.note = "too few observations for the test, but beyond 2x";
  row.detectable.reset();
}

void judge_if_apart(ComparedRow& row, double least_log_ratio, const Criteria& criteria) {
  if (std::abs(least_log_ratio) <= std::log1p(row.threshold)) return;
  row.verdict = verdict_for_direction(least_log_ratio > 0, criteria);
  row.note = "too few observations for the test, but each is beyond the threshold";
  row.detectable.reset();
}

void require_agreement(ComparedRow& row, double log_ratio_to_latest, const Criteria& criteria) {
  auto by_latest = row;
  judge_log_ratio(by_latest, log_ratio_to_latest, 0, criteria);
  if (by_latest.verdict == row.verdict) return;
  // A change must be beyond the threshold from both levels.
  const double apart = std::abs(log_ratio_to_latest - std::log1p(*row.change));
  const double radius = std::log1p(row.interval->high) - std::log1p(*row.change);
  row.detectable = change_from_log(std::log1p(row.threshold) + std::max(apart, radius));
  row.verdict = Verdict::inconclusive;
  row.note = fmt::format("the latest past run stands apart, and gives {:+.1f}%: one more would settle it",
                         100 * *by_latest.change);
}

std::string threshold_that_settles(const ComparedRow& row) {
  const double percent = 100 * std::max(row.interval->high, 1 / (1 + row.interval->low) - 1);
  if (percent > 1000) return "a quieter machine";
  const double step = percent < 10 ? 0.1 : 1;
  return fmt::format("a threshold of {:g}%", std::ceil(percent / step) * step);
}

}  // namespace clgauge
