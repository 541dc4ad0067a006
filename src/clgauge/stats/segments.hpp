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
Segmentation find_segments(std::span<const double> series, double least_step,
                           const std::function<double(double)>& critical_value);

}  // namespace clgauge::stats
