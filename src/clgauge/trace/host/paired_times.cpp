#include "clgauge/trace/host/paired_times.hpp"

#include <algorithm>
#include <cmath>

#include "clgauge/stats/estimate.hpp"
#include "clgauge/stats/summary.hpp"

namespace clgauge {
namespace {

/// A smaller gain is not worth a change to someone's program.
constexpr double least_speed_up = 1.02;

}  // namespace

void PairedTimes::add(Nanoseconds own, Nanoseconds tuned) {
  if (own.count() <= 0 || tuned.count() <= 0) return;
  own_.push_back(own.count());
  tuned_.push_back(tuned.count());
}

std::vector<double> PairedTimes::speed_ups() const {
  std::vector<double> ratios(pairs());
  std::ranges::transform(own_, tuned_, ratios.begin(), std::divides());
  return ratios;
}

std::vector<double> PairedTimes::log_speed_ups() const {
  auto logs = speed_ups();
  for (auto& ratio : logs) ratio = std::log(ratio);
  return logs;
}

// Two sets of three runs lie apart by chance once in twenty times, even with no margin. That spares a slow
// program the further pairs that an interval needs.
bool PairedTimes::shows_gain() const {
  if (pairs() < fewest_pairs || rules_out_gain()) return false;
  const auto logs = log_speed_ups();
  return std::ranges::max(tuned_) * least_speed_up < std::ranges::min(own_) ||
         stats::mean(logs) > stats::anytime_radius(logs, 0.1);
}

bool PairedTimes::rules_out_gain() const {
  return pairs() >= fewest_pairs && stats::median(own_) < least_speed_up * stats::median(tuned_);
}

ProgramGain::Times PairedTimes::medians() const {
  return {Nanoseconds(stats::median(own_)), Nanoseconds(stats::median(tuned_))};
}

}  // namespace clgauge
