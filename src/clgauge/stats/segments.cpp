#include "clgauge/stats/segments.hpp"

#include <algorithm>
#include <cmath>

#include "clgauge/stats/summary.hpp"

namespace clgauge::stats {
namespace {

using Segment = Segmentation::Segment;

constexpr std::size_t shortest_segment = 2;
/// Each trial step takes noise out of the variance, so there must be far fewer of them than values.
constexpr std::size_t values_per_trial_step = 4;
constexpr std::size_t most_trial_steps = 32;

Segment segment_of(std::span<const double> series, std::size_t start, std::size_t count) {
  return {start, count, mean(series.subspan(start, count))};
}

/// What the step between them takes out of the sum of squares.
double squares_explained(const Segment& before, const Segment& after) {
  return std::pow(after.mean - before.mean, 2) * static_cast<double>(before.count * after.count) /
         static_cast<double>(before.count + after.count);
}

void add_best_step(std::span<const double> series, std::vector<Segment>& segments) {
  double most = 0;
  std::size_t chosen = 0;
  std::pair<Segment, Segment> halves;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const auto [start, count, level] = segments[i];
    double excess = 0;
    for (std::size_t left = 1; left + shortest_segment <= count; ++left) {
      excess += series[start + left - 1] - level;
      const Segment before{start, left, level + excess / static_cast<double>(left)};
      const Segment after{start + left, count - left, level - excess / static_cast<double>(count - left)};
      if (left < shortest_segment || squares_explained(before, after) <= most) continue;
      most = squares_explained(before, after);
      chosen = i;
      halves = {before, after};
    }
  }
  if (most == 0) return;
  segments[chosen] = halves.second;
  segments.insert(segments.begin() + static_cast<std::ptrdiff_t>(chosen), halves.first);
}

void pool_variance(std::span<const double> series, double squares, Segmentation& found) {
  for (const auto& [start, count, level] : found.segments) {
    for (const double value : series.subspan(start, count)) squares += (value - level) * (value - level);
  }
  found.degrees = static_cast<double>(series.size() - found.segments.size());
  found.variance = squares / found.degrees;
}

}  // namespace

std::vector<double> without_spikes(std::span<const double> series, double least_step) {
  std::vector<double> steady(series.begin(), series.end());
  if (series.size() < 6) return steady;
  std::vector<double> jumps(series.size() - 1);
  for (std::size_t i = 0; i < jumps.size(); ++i) jumps[i] = std::abs(series[i + 1] - series[i]);
  // For normal noise, the median jump is about one standard deviation.
  const double far = std::max(least_step, 6 * median(std::move(jumps)));
  for (std::size_t i = 0; i < series.size(); ++i) {
    const auto three = series.subspan(std::clamp<std::size_t>(i, 1, series.size() - 2) - 1, 3);
    const double usual = median({three.begin(), three.end()});
    if (std::abs(series[i] - usual) > far) steady[i] = usual;
  }
  return steady;
}

// Too many steps first, then the weakest go: a rise and a later fall hide each other from a search for one.
Segmentation find_segments(std::span<const double> series, double least_step,
                           const std::function<double(double)>& critical_value, double spike_squares) {
  Segmentation found{{segment_of(series, 0, series.size())}};
  auto& segments = found.segments;
  for (auto left = std::min(series.size() / values_per_trial_step, most_trial_steps); left > 0; --left)
    add_best_step(series, segments);

  const auto pool = [&] { pool_variance(series, spike_squares, found); };
  for (pool(); segments.size() > 1; pool()) {
    const auto strength = [&](std::size_t i) {
      const bool is_large = std::abs(segments[i].mean - segments[i - 1].mean) > least_step;
      return std::pair(is_large, squares_explained(segments[i - 1], segments[i]));
    };
    std::size_t weakest = 1;
    for (std::size_t i = 2; i < segments.size(); ++i) weakest = strength(i) < strength(weakest) ? i : weakest;
    const auto [is_large, explained] = strength(weakest);
    if (is_large && explained > std::pow(critical_value(found.degrees), 2) * found.variance) break;
    auto& before = segments[weakest - 1];
    before = segment_of(series, before.start, before.count + segments[weakest].count);
    segments.erase(segments.begin() + static_cast<std::ptrdiff_t>(weakest));
  }
  return found;
}

}  // namespace clgauge::stats
