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
/// A base that fails this often in a row is broken, not unlucky.
constexpr std::size_t tries_of_base = 3;
/// Of pairs beyond 2x, this many need no interval.
constexpr std::size_t pairs_for_gross_change = 3;
/// A row that seems this far beyond its threshold gets many more pairs than the budget pays for.
constexpr double large_excess = 0.25;
constexpr std::size_t most_pairs_past_budget = 60;
/// No turn prepares more pairs than its share of the budget would pay for at this price.
constexpr Seconds cheapest_pair{0.2};

using PairClock = std::chrono::steady_clock;

struct PairedRow {
  ComparedRow row;
  std::vector<double> base_logs{};
  std::vector<double> log_ratios{};
  std::size_t first = 0;
  bool is_decided = false;
  bool exists = true;
  std::size_t pairs = 0;
  BothSides<SideOutcome> so_far{};
  /// Since the base last gave a figure.
  std::size_t base_failures = 0;
  std::string base_failure{};

  bool is_open() const { return !is_decided && base_failures < tries_of_base; }
  /// Of the ratios, the one nearest to no change; 0 if they lie on both sides of it.
  double least_log_ratio() const {
    const auto [least, most] = std::ranges::minmax(log_ratios);
    return std::clamp(0.0, least, most);
  }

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
    pairs_for_interval_ = stats::fewest_for_anytime_radius(error_rate_);
    assured_pairs_ = options.budget ? source.least_pairs() : pairs_for_verdict();
  }

  void run() {
    start_ = PairClock::now();
    const auto is_due = [&](const PairedRow& paired) { return pairs_due(paired) > 0; };
    for (std::size_t round = 1; std::ranges::any_of(rows_, is_due); ++round) {
      source_.start_round();
      open_rows_ = std::ranges::count_if(rows_, &PairedRow::is_open);
      for (std::size_t entry = 0; entry < rows_.size(); ++entry) {
        if (const auto due = pairs_due(rows_[entry]); due > 0) {
          show_progress(fmt::format("[round {}, {} undecided] {}", round, open_rows_, rows_[entry].row.name));
          take_turn(entry, due);
        }
      }
    }
  }

  void report(Comparison& comparison) {
    for (std::size_t entry = 0; entry < rows_.size(); ++entry) {
      auto& paired = rows_[entry];
      if (!paired.is_decided) leave_undecided(paired, comparison.interrupted);
      if (paired.row.next) {
        const auto& [verified, differs] = source_.marks[entry];
        paired.row.mark_verification(verified[0], verified[1]);
        paired.row.differs = differs;
      }
      if (paired.exists) comparison.rows.push_back(std::move(paired.row));
    }
  }

 private:
  std::size_t pairs_for_verdict() const { return pairs_for_interval_ + rounds_past_the_first_interval; }
  Seconds budget_left() const { return budget_ - (PairClock::now() - start_); }

  /// An inconclusive row passes the gate, so one that looks slower must not run out of time.
  std::size_t pairs_for_suspicion(const PairedRow& paired) const {
    if (paired.log_ratios.empty()) return 0;
    auto by_gross_change = paired.row;
    judge_if_gross(by_gross_change, paired.least_log_ratio(), criteria_);
    const auto excess = [&](double log_ratio) {
      return (criteria_.higher_is_better ? -log_ratio : log_ratio) - std::log1p(paired.row.threshold);
    };
    const auto is_large = [&](double log_ratio) { return excess(log_ratio) > std::log1p(large_excess); };
    if (by_gross_change.verdict != Verdict::inconclusive) return pairs_for_gross_change;
    const double mean = stats::mean(paired.log_ratios);
    if (is_large(mean)) return most_pairs_past_budget;
    return excess(mean) > 0 || std::ranges::any_of(paired.log_ratios, is_large) ? pairs_for_verdict() : 0;
  }

  /// Those that the row gets even when the budget has ended.
  std::size_t pairs_owed(const PairedRow& paired) const {
    const auto total = std::max(assured_pairs_, pairs_for_suspicion(paired));
    if (total > paired.pairs) return total - paired.pairs;
    return paired.base_failures > 0 ? 1 : 0;
  }

  /// For the row's next turn. Preparing a pair takes time, which is lost if the row is decided without it.
  std::size_t pairs_due(const PairedRow& paired) const {
    if (!paired.is_open()) return 0;
    const double share = std::ceil(budget_left() / cheapest_pair / static_cast<double>(open_rows_));
    const auto affordable = static_cast<std::size_t>(std::clamp(share, 0.0, 1e6));
    const auto likely_needed = std::max(pairs_for_interval_, 2 * paired.pairs);
    return std::min(std::max(affordable, pairs_owed(paired)), likely_needed);
  }

  void take_turn(std::size_t entry, std::size_t due) {
    const auto& paired = rows_[entry];
    const auto start = PairClock::now();
    const auto prepared = source_.prepare(entry, due);
    // Pairs that are ready are cheap, so they may pass the budget by as long as preparing them took.
    const auto ready = PairClock::now();
    for (std::size_t i = 0; i < prepared && paired.is_open(); ++i) {
      if (i > 0 && pairs_due(paired) == 0 && PairClock::now() - ready > ready - start) return;
      measure_pair(entry);
    }
  }

  /// Whether the pair says nothing yet, because the base failed in it.
  bool is_left_out(PairedRow& paired, const SideOutcome& base, const SideOutcome& next) {
    using enum SideOutcome::State;
    if (base.state != failed || next.state == absent) {
      if (paired.base_failures > 0) {
        source_.warnings.push_back(fmt::format("{}: a pair is left out, as the base failed in it: {}",
                                               paired.row.name, paired.base_failure));
      }
      paired.base_failures = 0;
      return false;
    }
    paired.base_failure = base.message;
    if (++paired.base_failures < tries_of_base) return true;
    if (paired.pairs == 0) return false;
    // The base has worked, so a failure of NEW is a new one.
    if (next.state == failed) {
      paired.row = {.name = paired.row.name,
                    .verdict = Verdict::failed,
                    .threshold = paired.row.threshold,
                    .note = next.message};
      paired.is_decided = true;
    }
    return true;
  }

  void measure_pair(std::size_t entry) {
    auto& paired = rows_[entry];
    auto& row = paired.row;
    // Free tosses could put one side first in all of a few pairs, and pass off the order's effect as a
    // change.
    if (paired.base_failures == 0)
      paired.first = paired.pairs % 2 == 0 ? generator_.below(2) : 1 - paired.first;
    auto [base, next] = source_.measure(entry, paired.first);
    if (is_left_out(paired, base, next)) return;
    if (base.measured() && next.measured()) paired.pool_ranges(base, next);
    paired.exists = base.state != SideOutcome::State::absent || next.state != SideOutcome::State::absent;

    row = {.name = row.name, .threshold = row.threshold};
    if (judge_without_ratio(row, base, next, criteria_)) {
      if (base.measured()) row.base = {base.value, 1, Replicate::process, base.tally};
      if (next.measured()) row.next = {next.value, 1, Replicate::process, next.tally};
      // Values around 0 are judged by their ranges, which take a few pairs to show.
      paired.is_decided = !base.measured() || !next.measured() || paired.pairs >= pairs_for_interval_;
      return;
    }
    paired.base_logs.push_back(std::log(base.value));
    paired.log_ratios.push_back(std::log(next.value) - std::log(base.value));
    const double log_base = stats::mean(paired.base_logs);
    const double log_ratio = stats::mean(paired.log_ratios);
    row.base = {std::exp(log_base), paired.log_ratios.size(), Replicate::pair, base.tally};
    row.next = {std::exp(log_base + log_ratio), paired.log_ratios.size(), Replicate::pair, base.tally};
    // `same` says nothing of the other rows, so only a change must allow for their number.
    const double own_radius = stats::anytime_radius(paired.log_ratios, 1 - criteria_.confidence);
    const bool is_same = std::abs(log_ratio) + own_radius <= std::log1p(row.threshold);
    judge_log_ratio(row, log_ratio,
                    is_same ? own_radius : stats::anytime_radius(paired.log_ratios, error_rate_), criteria_);
    paired.is_decided = row.verdict != Verdict::inconclusive;
  }

  void leave_undecided(PairedRow& paired, bool interrupted) const {
    paired.row.verdict = Verdict::inconclusive;
    paired.row.note = advice(paired, interrupted);
    if (paired.log_ratios.empty()) return;
    // With no interval, only a gross change could have shown.
    if (!paired.row.detectable) paired.row.detectable = std::max(paired.row.threshold, 1.0);
    judge_if_gross(paired.row, paired.least_log_ratio(), criteria_);
  }

  std::string advice(const PairedRow& paired, bool interrupted) const {
    const auto pairs = format_replicates(paired.pairs, Replicate::pair);
    if (interrupted) return "interrupted after " + pairs;
    if (!paired.is_open())
      return fmt::format("after {}, the base kept failing: {}", pairs, paired.base_failure);
    if (!paired.row.interval) {
      return fmt::format("the budget ended after {}, and an interval needs {}: raise --budget", pairs,
                         pairs_for_interval_);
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
  PairClock::time_point start_;
  std::ptrdiff_t open_rows_ = 1;
  std::size_t pairs_for_interval_ = 0;
  /// Even past the budget, so that a crash is always seen.
  std::size_t assured_pairs_ = 1;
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
