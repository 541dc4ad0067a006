#include "clgauge/stats/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace clgauge::stats {
namespace {

double sorted_quantile(std::span<const double> sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const auto above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(sorted[below], sorted[above], position - static_cast<double>(below));
}

// The count of values under the true median is binomial, which gives the ranks that bracket it.
std::size_t values_outside_interval(std::size_t count) {
  double log_probability = -static_cast<double>(count) * std::numbers::ln2;
  double tail = std::exp(log_probability);
  for (std::size_t outside = 0;; ++outside) {
    log_probability += std::log(static_cast<double>(count - outside) / static_cast<double>(outside + 1));
    tail += std::exp(log_probability);
    if (tail > 0.025) return outside;
  }
}

}  // namespace

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double standard_deviation(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return sorted_quantile(values, 0.5);
}

Summary summarise(std::vector<double> values) {
  std::ranges::sort(values);
  const auto outside = values_outside_interval(values.size());
  return {.median = sorted_quantile(values, 0.5),
          .low = values[outside],
          .high = values[values.size() - 1 - outside],
          .minimum = values.front(),
          .interquartile_range = sorted_quantile(values, 0.75) - sorted_quantile(values, 0.25)};
}

}  // namespace clgauge::stats
