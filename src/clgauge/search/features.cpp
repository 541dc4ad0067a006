#include "clgauge/search/features.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clgauge {
namespace {

// Each is shared out among the axes, so that two random points are about as alike in a space of any size.
constexpr double weight_of_a_switch = 2;
constexpr double weight_of_magnitude = 4;
constexpr double weight_of_identity = 0.6;
constexpr double weight_of_power_of_two = 0.6;

/// From 0 to 1.
std::vector<float> magnitudes(const Axis& axis) {
  const bool is_positive = std::ranges::all_of(axis, [](const auto& value) { return number_in(value) > 0; });
  std::vector<double> logarithms;
  for (const auto& value : axis)
    logarithms.push_back(is_positive ? std::log(*number_in(value)) : std::asinh(*number_in(value)));
  const auto [low, high] = std::ranges::minmax(logarithms);
  std::vector<float> scaled(axis.size());
  for (std::size_t i = 0; low < high && i < axis.size(); ++i)
    scaled[i] = static_cast<float>((logarithms[i] - low) / (high - low));
  return scaled;
}

std::vector<float> powers_of_two(const Axis& axis) {
  std::vector<float> marks;
  for (const auto& value : axis) {
    int exponent = 0;
    const double mantissa = std::frexp(*number_in(value), &exponent);
    marks.push_back(mantissa == 0.5 || mantissa == 0 ? 1 : 0);
  }
  return marks;
}

}  // namespace

FeatureMap::FeatureMap(const std::vector<Axis>& axes) {
  const auto choices = std::ranges::count_if(axes, [](const Axis& axis) { return axis.size() > 1; });
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const auto& axis = axes[i];
    std::vector<float> identities(axis.size());
    std::iota(identities.begin(), identities.end(), 0.F);
    const bool is_a_scale = axis.size() > 2 && std::ranges::all_of(axis, [](const auto& value) {
                              return number_in(value).has_value();
                            });
    add(i, std::move(identities), is_a_scale ? weight_of_identity : weight_of_a_switch);
    if (!is_a_scale) continue;
    add(i, magnitudes(axis), weight_of_magnitude);
    add(i, powers_of_two(axis), weight_of_power_of_two);
  }
  for (auto& weight : prior_weights_) weight /= static_cast<double>(choices);
}

void FeatureMap::add(std::size_t axis, std::vector<float> values, double weight) {
  if (std::ranges::count(values, values.front()) == std::ssize(values)) return;
  columns_.push_back({axis, std::move(values)});
  prior_weights_.push_back(weight);
}

Features FeatureMap::of(const SpaceIndex& point) const {
  Features features;
  features.reserve(columns_.size());
  for (const auto& [axis, values] : columns_) features.push_back(values[point[axis]]);
  return features;
}

}  // namespace clgauge
