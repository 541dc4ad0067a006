#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace clgauge::stats {

/// A series as stretches of constant level, with noise of one size around them.
struct Segmentation {
  struct Segment {
    std::size_t start = 0;
    std::size_t count = 0;
    double mean = 0;
  };

  std::vector<Segment> segments;
  /// Of one value around its segment's mean.
  double variance = 0;
  double degrees = 0;
};

/// Keeps the steps that are larger than `least_step`, and whose t statistic is beyond
/// `critical_value(degrees)`. A level must last for two values. Needs at least two.
/// `spike_squares` is noise that was taken out of the series, and still counts.
Segmentation find_segments(std::span<const double> series, double least_step,
                           const std::function<double(double)>& critical_value, double spike_squares = 0);

/// The series, with each lone value that is far from its neighbours replaced by the median of three. Paired
/// with an ordinary neighbour, it would pass for a level. A series too short to show its noise stays as it
/// is.
std::vector<double> without_spikes(std::span<const double> series, double least_step);

}  // namespace clgauge::stats
