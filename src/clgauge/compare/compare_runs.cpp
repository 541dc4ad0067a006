#include "clgauge/compare/compare_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "clgauge/compare/flakes.hpp"
#include "clgauge/compare/history.hpp"
#include "clgauge/compare/judge_contrasts.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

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
  return ComparedSide{value, evidence.count, evidence.replicate, evidence.outcome.tally};
}

class RunComparer {
 public:
  RunComparer(const RunSet& base, const RunSet& next, const Criteria& criteria, const RunSet* history)
      : base_(base, criteria.figure),
        next_(next, criteria.figure),
        base_is_partial_(std::ranges::all_of(base.runs, &RecordedRun::interrupted)),
        next_is_partial_(std::ranges::all_of(next.runs, &RecordedRun::interrupted)),
        result_{base.label(), next.label(), criteria} {
    if (history != nullptr) history_.emplace(*history, criteria.figure);
    const auto common = std::ranges::count_if(next_.names(), [&](auto name) { return base_.contains(name); });
    if (common == 0) {
      throw InputError(printable(fmt::format(
          "{} and {} have no benchmark in common: the first are '{}' and '{}'. Give runs of the same suite.",
          base.path, next.path, base_.names().front(), next_.names().front())));
    }
    shift_error_rate_ = (1 - criteria.confidence) / static_cast<double>(common);
    // Past runs are kept for long, and one whole run among them is a base.
    result_.interrupted = base_is_partial_ || std::ranges::any_of(next.runs, &RecordedRun::interrupted);
    for (const auto* const set : {&base, &next, history}) {
      if (set != nullptr) warn_of(*set, next.runs.back());
    }
  }

  Comparison compare(bool skips_fail) && {
    result_.rows.reserve(next_.names().size());
    contrasts_.reserve(next_.names().size());
    for (const auto name : next_.names()) add_row(name);
    for (const auto name : base_.names()) {
      if (!next_.contains(name) && !base_.was_dropped(name)) add_row(name);
    }
    judge_contrasts(std::move(contrasts_), result_);
    for (const auto& [row, base, next] : failing_) allow_for_failures(result_.rows[row], base, next);
    for (const auto& [row, reason] : partly_skipped_) allow_for_skips(result_.rows[row], reason, skips_fail);
    warn_of_few_observations();
    result_.finish();
    return std::move(result_);
  }

 private:
  struct FailingRow {
    std::size_t row;
    Evidence::Failures base;
    Evidence::Failures next;
  };

  void warn_of(const RunSet& set, const RecordedRun& latest) {
    for (auto& sentence : machine_differences(latest, set.runs)) result_.warn(std::move(sentence));
    for (const auto& run : set.runs) {
      if (run.interrupted)
        result_.warn(run.file + " was interrupted, and may lack benchmarks or processes. Run it again.");
    }
  }

  void warn_of_few_observations() {
    if (untested_ > 0) {
      result_.warn(
          format_count(untested_, "benchmark was", "benchmarks were") +
          " measured only once, and cannot be tested: without a --threshold, only a change beyond 2x "
          "counts. Give folders of several runs, or use clgauge run --processes or clgauge ab.");
    }
    if (in_one_process_ > 0) {
      result_.warn(
          format_count(in_one_process_, "benchmark has its", "benchmarks have their") +
          " repetitions from one process, which understates the noise: the intervals may be too narrow. "
          "Give folders of several runs, or use clgauge run --processes or clgauge ab.");
    }
  }

  void add_row(std::string_view name) {
    const auto position = result_.rows.size();
    auto& row = result_.rows.emplace_back(ComparedRow{std::string(name)});
    row.threshold = result_.criteria.threshold_for(row.name).value_or(default_threshold);
    auto base = base_.evidence(name);
    auto next = next_.evidence(name);
    if (!judge_without_ratio(row, base.outcome, next.outcome, result_.criteria) &&
        !judge_exact_counts(row, base.outcome, next.outcome, result_.criteria)) {
      const auto past = apply_history(row, base, next, LoneSpike::is_noise);
      auto& contrast = contrasts_.emplace_back(contrast_of(base, next, past, row.threshold));
      contrast.row = position;
      // A small spike and a small change may well be the same noise, twice.
      if (past.lone_spike > 0 && std::max(past.lone_spike, std::abs(contrast.change())) > std::numbers::ln2)
        contrast.without_outliers.push_back(difference_without_spike(row));
      if (!contrast.can_be_tested())
        ++untested_;
      else if (contrast.is_from_one_process)
        ++in_one_process_;
    }
    if ((row.verdict == Verdict::added && base_is_partial_) ||
        (row.verdict == Verdict::removed && next_is_partial_)) {
      row.verdict = Verdict::skipped;
      row.note = "the run that lacks it was interrupted";
    }
    row.base = side_of(base);
    row.next = side_of(next);
    if (row.next) row.mark_verification(base.verified, next.verified);
    if (row.next && next.skipped && row.verdict != Verdict::added)
      partly_skipped_.emplace_back(position, *next.skipped);
    if (base.failures.count + next.failures.count > 0)
      failing_.push_back({position, std::move(base.failures), std::move(next.failures)});
  }

  Difference difference_without_spike(const ComparedRow& row) {
    auto base = base_.evidence(row.name);
    auto next = next_.evidence(row.name);
    const auto past = apply_history(row, base, next, LoneSpike::is_accident);
    return contrast_of(base, next, past, row.threshold).whole;
  }

  PastNoise apply_history(const ComparedRow& row, Evidence& base, Evidence& next, LoneSpike spike) {
    PastNoise noise;
    const auto given = history_ ? history_->evidence(row.name) : Evidence();
    const auto& past = history_ ? given : base;
    if (history_ && base.runs.size() >= runs_for_a_spread) {
      const BenchmarkHistory own(base, row.threshold, shift_error_rate_, spike);
      own.restrict_to_latest_level(base);
      noise.lone_spike = own.lone_spike();
    }
    if (past.runs.size() < runs_for_a_spread) return noise;
    const BenchmarkHistory history(past, row.threshold, shift_error_rate_, spike);
    if (spike == LoneSpike::is_noise)
      std::ranges::move(history.shifts(row.name), std::back_inserter(result_.shifts));
    history_ ? history.lend_noise(base) : history.restrict_to_latest_level(base);
    if (history_) noise.widest_swing = history.widest_swing();
    noise.lone_spike = std::max(noise.lone_spike, history.lone_spike());
    if (next.replicate != Replicate::run) noise.most_degrees = history.degrees();
    history.lend_noise(next);
    return noise;
  }

  RunIndex base_;
  RunIndex next_;
  std::optional<RunIndex> history_;
  bool base_is_partial_;
  bool next_is_partial_;
  Comparison result_;
  double shift_error_rate_ = 0;
  std::vector<Contrast> contrasts_;
  std::vector<FailingRow> failing_;
  std::vector<std::pair<std::size_t, std::string>> partly_skipped_;
  std::size_t untested_ = 0;
  std::size_t in_one_process_ = 0;
};

}  // namespace

Comparison compare_runs(const RunSet& base, const RunSet& next, const Criteria& criteria,
                        const RunSet* history, bool skips_fail) {
  require_figure(base, criteria.figure);
  require_figure(next, criteria.figure);
  if (history != nullptr && history->runs.size() < runs_for_a_spread) {
    throw InputError(fmt::format("{}: has {}, too few for a spread. Give --history a folder of {} or more.",
                                 history->path, format_count(history->runs.size(), "run"),
                                 runs_for_a_spread));
  }
  return RunComparer(base, next, criteria, history).compare(skips_fail);
}

}  // namespace clgauge
