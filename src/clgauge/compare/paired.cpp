#include "clgauge/compare/paired.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clgauge/core/error.hpp"
#include "clgauge/core/generator.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/stats/estimate.hpp"
#include "clgauge/stats/summary.hpp"

namespace clgauge {
namespace {

/// The first finite interval is very wide, and narrows quickly with the next few pairs.
constexpr std::size_t rounds_past_the_first_interval = 4;

struct PairedRow {
  ComparedRow row;
  std::vector<double> base_logs{};
  std::vector<double> log_ratios{};
  std::size_t first = 0;
  bool is_decided = false;
  bool exists = true;
  std::size_t pairs = 0;
  BothSides<SideOutcome> so_far{};

  /// Makes each side stand for all its values so far.
  void pool_ranges(SideOutcome& base, SideOutcome& next) {
    if (pairs++ > 0) {
      base.widen_to(so_far[0]);
      next.widen_to(so_far[1]);
    }
    base.is_positive = base.least > 0;
    next.is_positive = next.least > 0;
    so_far = {base, next};
  }
};

class Pairing {
 public:
  Pairing(PairSource& source, const PairingOptions& options, const Criteria& criteria)
      : source_(source), criteria_(criteria), generator_(options.seed) {
    double common = 0;
    for (const auto& [name, is_on_both_sides] : source.entries()) {
      rows_.push_back(
          {{.name = name, .threshold = criteria.threshold_for(name).value_or(default_threshold)}});
      common += is_on_both_sides ? 1 : 0;
    }
    error_rate_ = (1 - criteria.confidence) / std::max(common, 1.0);
    budget_ = options.budget.value_or(default_budget_per_benchmark * common);
    if (!options.budget)
      assured_rounds_ = stats::fewest_for_anytime_radius(error_rate_) + rounds_past_the_first_interval;
  }

  void run() {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t round = 0; undecided() > 0; ++round) {
      source_.start_round();
      const auto pending = undecided();
      for (std::size_t entry = 0; entry < rows_.size(); ++entry) {
        if (rows_[entry].is_decided) continue;
        if (round >= assured_rounds_ && std::chrono::steady_clock::now() - start >= budget_) return;
        show_progress(fmt::format("[round {}, {} undecided] {}", round + 1, pending, rows_[entry].row.name));
        measure_pair(entry, round);
      }
    }
  }

  void report(Comparison& comparison) {
    for (auto& paired : rows_) {
      if (!paired.is_decided) leave_undecided(paired, comparison.interrupted);
      if (paired.exists) comparison.rows.push_back(std::move(paired.row));
    }
  }

 private:
  std::ptrdiff_t undecided() const { return std::ranges::count(rows_, false, &PairedRow::is_decided); }

  void measure_pair(std::size_t entry, std::size_t round) {
    auto& paired = rows_[entry];
    auto& row = paired.row;
    // Free tosses could put one side first in all of a few pairs, and pass off the order's effect as a
    // change.
    paired.first = round % 2 == 0 ? generator_.below(2) : 1 - paired.first;
    auto [base, next] = source_.measure(entry, paired.first);
    if (paired.pairs > 0 && next.measured() && !base.measured()) {
      source_.warnings.push_back(
          fmt::format("{}: a pair is left out, as the base failed in it: {}", row.name, base.message));
      return;
    }
    if (base.measured() && next.measured()) paired.pool_ranges(base, next);
    paired.exists = base.state != SideOutcome::State::absent || next.state != SideOutcome::State::absent;

    row = {.name = row.name, .threshold = row.threshold};
    if (judge_without_ratio(row, base, next, criteria_)) {
      if (base.measured()) row.base = {base.value, 1, Replicate::process};
      if (next.measured()) row.next = {next.value, 1, Replicate::process};
      // Values around 0 are judged by their ranges, which take a few pairs to show.
      paired.is_decided = !base.measured() || !next.measured() ||
                          paired.pairs >= stats::fewest_for_anytime_radius(error_rate_);
      return;
    }
    paired.base_logs.push_back(std::log(base.value));
    paired.log_ratios.push_back(std::log(next.value) - std::log(base.value));
    const double log_base = stats::mean(paired.base_logs);
    const double log_ratio = stats::mean(paired.log_ratios);
    row.base = {std::exp(log_base), paired.log_ratios.size(), Replicate::pair};
    row.next = {std::exp(log_base + log_ratio), paired.log_ratios.size(), Replicate::pair};
    judge_log_ratio(row, log_ratio, stats::anytime_radius(paired.log_ratios, error_rate_), criteria_);
    paired.is_decided = row.verdict != Verdict::inconclusive;
  }

  void leave_undecided(PairedRow& paired, bool interrupted) const {
    paired.row.verdict = Verdict::inconclusive;
    paired.row.note = advice(paired, interrupted);
    if (paired.row.interval || paired.log_ratios.empty()) return;
    const auto [least, most] = std::ranges::minmax(paired.log_ratios);
    judge_if_gross(paired.row, std::clamp(0.0, least, most), criteria_);
  }

  std::string advice(const PairedRow& paired, bool interrupted) const {
    const auto pairs = format_replicates(paired.pairs, Replicate::pair);
    if (interrupted) return "interrupted after " + pairs;
    if (!paired.row.interval) {
      return fmt::format("the budget ended after {}, and an interval needs {}: raise --budget", pairs,
                         stats::fewest_for_anytime_radius(error_rate_));
    }
    return fmt::format("the budget ended after {}: raise --budget, or accept {}", pairs,
                       threshold_that_settles(paired.row));
  }

  PairSource& source_;
  const Criteria& criteria_;
  Generator generator_;
  std::vector<PairedRow> rows_;
  double error_rate_ = 0;
  Seconds budget_{};
  /// Even past the budget, so that a crash is always seen.
  std::size_t assured_rounds_ = 1;
};

}  // namespace

void run_pairs(PairSource& source, const PairingOptions& options, Comparison& comparison) {
  Pairing pairing(source, options, comparison.criteria);
  try {
    pairing.run();
  } catch (const Interrupted&) {
    comparison.interrupted = true;
  }
  pairing.report(comparison);
  for (const auto& warning : source.warnings) comparison.warn(warning);
  comparison.finish();
}

}  // namespace clgauge
