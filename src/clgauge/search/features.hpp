#pragma once

#include "clgauge/search/space.hpp"

namespace clgauge {

using Features = std::vector<float>;

/// The ways in which two points can differ, as a model sees them. For each axis with a choice: how far apart
/// its values are by ratio, whether they differ at all, and whether only one is a power of two.
class FeatureMap {
 public:
  explicit FeatureMap(const std::vector<Axis>& axes);

  /// Two features differ by their distance, or by 1 if that is less.
  Features of(const SpaceIndex& point) const;
  /// For each feature, how much a difference in it is taken to matter before there are results.
  const std::vector<double>& prior_weights() const { return prior_weights_; }

 private:
  struct Column {
    std::size_t axis;
    /// For each value of the axis.
    std::vector<float> values;
  };

  void add(std::size_t axis, std::vector<float> values, double weight);

  std::vector<Column> columns_;
  std::vector<double> prior_weights_;
};

}  // namespace clgauge
