#include "clgauge/compare/compare_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clgauge/compare/history.hpp"
#include "clgauge/compare/student.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

constexpr double most_replicates_advised = 100;

void require_figure(const RunSet& set, const std::string& figure) {
  if (std::ranges::all_of(set.runs, [](const auto& run) { return run.benchmarks.empty(); })) {
    throw InputError(set.path +
                     ": has no benchmarks, so there is nothing to compare. Check the "
                     "--benchmark_filter of the run.");
  }
  std::set<std::string> known;
  for (const auto& run : set.runs) known.insert(run.figures.begin(), run.figures.end());
  if (figure == "real_time" || known.contains(figure)) return;
  throw InputError(fmt::format("{}: no benchmark has the counter '{}'. {}", set.path, figure,
                               printable(suggest(figure, {known.begin(), known.end()}))));
}

std::optional<ComparedSide> side_of(const Evidence& evidence) {
  if (!evidence.outcome.measured()) return std::nullopt;
  const double value = evidence.outcome.is_positive ? std::exp(evidence.level.value) : evidence.outcome.value;
  return ComparedSide{value, evidence.count, evidence.replicate};
}

class RunComparer {
 public:
  RunComparer(const RunSet& base, const RunSet& next, const Criteria& criteria, const RunSet* history)
      : base_(base, criteria.figure),
        next_(next, criteria.figure),
        result_{base.label(), next.label(), criteria} {
    if (history != nullptr) history_.emplace(*history, criteria.figure);
    const auto common = std::ranges::count_if(next_.names(), [&](auto name) { return base_.contains(name); });
    if (common == 0) {
      throw InputError(printable(fmt::format(
          "{} and {} have no benchmark in common: the first are '{}' and '{}'. Give runs of the same suite.",
          base.path, next.path, base_.names().front(), next_.names().front())));
    }
    // Bonferroni's correction holds however the benchmarks' noise is related, and it usually is.
    error_rate_ = (1 - criteria.confidence) / static_cast<double>(common);
    normal_critical_value_ = student_critical_value(1e6, error_rate_);
    for (const auto* const set : {&base, &next, history}) {
      if (set != nullptr) warn_of(*set, next.runs.back());
    }
  }

  Comparison compare() && {
    for (const auto name : next_.names()) add_row(name);
    for (const auto name : base_.names()) {
      if (!next_.contains(name) && !base_.was_dropped(name)) add_row(name);
    }
    if (untested_ > 0) {
      result_.warn(
          format_count(untested_, "benchmark was", "benchmarks were") +
          " measured only once, and cannot be tested: without a --threshold, only a change beyond 2x "
          "counts. Give folders of several runs, or use clgauge run --processes or clgauge ab.");
    }
    if (in_one_process_ > 0) {
      result_.warn(
          format_count(in_one_process_, "benchmark has its", "benchmarks have their") +
          " repetitions from one process, which understates the noise: the intervals are too narrow. "
          "Give folders of several runs, or use clgauge run --processes or clgauge ab.");
    }
    result_.finish();
    return std::move(result_);
  }

 private:
  void warn_of(const RunSet& set, const RecordedRun& latest) {
    for (auto& sentence : machine_differences(latest, set.runs)) result_.warn(std::move(sentence));
    for (const auto& run : set.runs) {
      if (run.interrupted) result_.warn(run.file + " was interrupted, and may lack benchmarks or processes.");
    }
  }

  void add_row(std::string_view name) {
    using Failures = RunIndex::Failures;
    auto row = judge_row(name, Failures::latest, Failures::any);
    // One run that failed or was skipped must not hide what the others show.
    if (row.verdict == Verdict::fixed || row.verdict == Verdict::skipped) {
      auto by_the_others = judge_row(name, Failures::none, Failures::none);
      if (by_the_others.verdict == Verdict::slower) row = std::move(by_the_others);
    }
    result_.rows.push_back(std::move(row));
  }

  ComparedRow judge_row(std::string_view name, RunIndex::Failures of_base, RunIndex::Failures of_next) {
    const auto& criteria = result_.criteria;
    ComparedRow row{std::string(name)};
    row.threshold = criteria.threshold_for(row.name).value_or(default_threshold);
    auto base = base_.evidence(name, of_base);
    auto next = next_.evidence(name, of_next);
    if (!judge_without_ratio(row, base.outcome, next.outcome, criteria)) {
      const double most_degrees = apply_history(row, base, next);
      test_row(row, base, next, most_degrees);
      if (base.lone_latest) require_agreement(row, next.level.value - *base.lone_latest, criteria);
    }
    row.base = side_of(base);
    row.next = side_of(next);
    return row;
  }

  /// Returns a limit on the degrees of freedom: two sides with one estimate of the noise have only its.
  double apply_history(const ComparedRow& row, Evidence& base, Evidence& next) {
    const auto past = history_ ? history_->evidence(row.name, RunIndex::Failures::none) : base;
    if (history_ && base.runs.size() >= runs_for_a_spread) {
      BenchmarkHistory(base, row.threshold, error_rate_).restrict_to_latest_level(base);
    }
    if (past.runs.size() < runs_for_a_spread) return INFINITY;
    const BenchmarkHistory history(past, row.threshold, error_rate_);
    std::ranges::move(history.shifts(row.name), std::back_inserter(result_.shifts));
    history_ ? history.lend_noise(base) : history.restrict_to_latest_level(base);
    if (next.replicate == Replicate::run) return INFINITY;
    history.lend_noise(next);
    return history.degrees();
  }

  void test_row(ComparedRow& row, const Evidence& base, const Evidence& next, double most_degrees) {
    if (base.level.degrees == 0 || next.level.degrees == 0) {
      ++untested_;
      return judge_untested(row, next.level.value - base.level.value, result_.criteria);
    }
    if (std::isinf(most_degrees) && std::min(base.replicate, next.replicate) == Replicate::repetition)
      ++in_one_process_;
    const auto difference = stats::estimate_difference(base.level, next.level);
    const double critical = student_critical_value(std::min(difference.degrees, most_degrees), error_rate_);
    judge_log_ratio(row, difference.value, critical * std::sqrt(difference.variance), result_.criteria);
    if (row.verdict != Verdict::inconclusive) return;
    row.note = advice(row, difference, base, next);
    // A spread from three runs is so uncertain that a short history would let through what one file catches.
    const double least_change =
        std::abs(difference.value) - normal_critical_value_ * std::sqrt(difference.variance);
    if (base.replicate == Replicate::run)
      judge_if_gross(row, std::copysign(std::max(least_change, 0.0), difference.value), result_.criteria);
  }

  /// Supposes that the change and the spread stay as they were measured.
  std::string advice(const ComparedRow& row, const stats::Estimate& difference, const Evidence& base,
                     const Evidence& next) const {
    const double margin = std::abs(difference.value) - std::log1p(row.threshold);
    const double spread = base.level.variance * static_cast<double>(base.count) +
                          next.level.variance * static_cast<double>(next.count);
    // The second term is Guenther's allowance for estimating the variance.
    const double needed = std::max(std::pow(normal_critical_value_, 2) * (spread / (margin * margin) + 0.25),
                                   static_cast<double>(std::min(base.count, next.count) + 1));
    if (needed <= most_replicates_advised) {
      return fmt::format("about {} a side would settle it",
                         format_replicates(static_cast<std::size_t>(std::ceil(needed)), next.replicate));
    }
    return "too near the threshold for its noise: use clgauge ab, or " + threshold_that_settles(row);
  }

  RunIndex base_;
  RunIndex next_;
  std::optional<RunIndex> history_;
  Comparison result_;
  double error_rate_ = 0;
  double normal_critical_value_ = 0;
  std::size_t untested_ = 0;
  std::size_t in_one_process_ = 0;
};

}  // namespace

Comparison compare_runs(const RunSet& base, const RunSet& next, const Criteria& criteria,
                        const RunSet* history) {
  require_figure(base, criteria.figure);
  require_figure(next, criteria.figure);
  if (history != nullptr && history->runs.size() < runs_for_a_spread) {
    throw InputError(fmt::format("{}: has {}, too few for a spread. Give --history a folder of {} or more.",
                                 history->path, format_count(history->runs.size(), "run"),
                                 runs_for_a_spread));
  }
  return RunComparer(base, next, criteria, history).compare();
}

}  // namespace clgauge
