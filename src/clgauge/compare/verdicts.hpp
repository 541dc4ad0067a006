#pragma once

#include <algorithm>
#include <string>

#include "clgauge/formats/recorded_run.hpp"
#include "clgauge/results/comparison.hpp"

// The rules that `compare` and `ab` share.

namespace clgauge {

/// What became of a benchmark on one side.
struct SideOutcome {
  enum class State { absent, measured, failed, skipped };

  State state = State::absent;
  /// The geometric mean; the plain one if a value is 0 or less, and has no logarithm.
  double value = 0;
  bool is_positive = false;
  std::string message{};
  /// The range of the values. Where one is 0, it is all there is to go by.
  double least = value;
  double most = value;
  Tally tally = Tally::none;

  bool measured() const { return state == State::measured; }
  void widen_to(const SideOutcome& other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
  }
  static SideOutcome of_value(double value) { return {State::measured, value, value > 0}; }
  static SideOutcome of_failure(std::string cause) {
    return {.state = State::failed, .message = std::move(cause)};
  }
};

/// Keeps a change above -1 and finite, as JSON and the geometric mean need.
double change_from_log(double log_ratio);

/// Over all its repetitions: a failure if any of them failed.
SideOutcome outcome_of(const RecordedBenchmark& benchmark, const std::string& figure);
/// Over those that gave the figure: a failure only if none did.
SideOutcome outcome_of_good_repetitions(const RecordedBenchmark& benchmark, const std::string& figure);

/// Gives the verdict, and true, unless both sides have a positive figure whose change is left to be tested.
bool judge_without_ratio(ComparedRow& row, const SideOutcome& base, const SideOutcome& next,
                         const Criteria& criteria);

/// Gives the verdict, and true, for positive counts that do not vary on either side, and so need no test.
bool judge_exact_counts(ComparedRow& row, const SideOutcome& base, const SideOutcome& next,
                        const Criteria& criteria);

/// From the logarithm of new over base, and half the width of its interval, which may be infinite.
void judge_log_ratio(ComparedRow& row, double log_ratio, double radius, const Criteria& criteria);

/// For a row measured once. Only a gross change counts, unless the user chose the threshold.
void judge_untested(ComparedRow& row, double log_ratio, const Criteria& criteria);

/// For a row with too few observations to be decided: gives a verdict if even `least_log_ratio` is beyond 2x.
void judge_if_gross(ComparedRow& row, double least_log_ratio, const Criteria& criteria);

/// For a row whose sides have values apart by at least `least_log_ratio`, if that is beyond the threshold.
void judge_if_apart(ComparedRow& row, double least_log_ratio, const Criteria& criteria);

/// Withdraws the verdict unless the ratio to the base's latest run, which stands apart, suggests the same.
void require_agreement(ComparedRow& row, double log_ratio_to_latest, const Criteria& criteria);

/// "a threshold of 12%": the least under which the row would be `same`. Needs an interval.
std::string threshold_that_settles(const ComparedRow& row);

}  // namespace clgauge
