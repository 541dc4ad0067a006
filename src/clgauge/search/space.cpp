#include "clgauge/search/space.hpp"

#include <algorithm>
#include <cmath>

namespace clgauge {

double gap_between(double left, double right) { return std::abs(std::asinh(left) - std::asinh(right)); }

std::optional<std::uint32_t> nearest_on(const Axis& axis, const Setting& value) {
  const auto gap = [&](const Setting& other) {
    if (other == value) return -1.0;
    return number_in(other) && number_in(value) ? gap_between(*number_in(other), *number_in(value))
                                                : HUGE_VAL;
  };
  const auto nearest = std::ranges::min_element(axis, {}, gap);
  if (gap(*nearest) == HUGE_VAL) return std::nullopt;
  return static_cast<std::uint32_t>(nearest - axis.begin());
}

std::optional<SpaceIndex> Space::settled(SpaceIndex point) const {
  return contains(point) ? std::optional(std::move(point)) : std::nullopt;
}

std::vector<SpaceIndex> Space::variations(const SpaceIndex& point, std::size_t axis,
                                          Generator& generator) const {
  constexpr std::size_t most = 32;
  constexpr std::size_t reach = 4;
  const auto length = axes()[axis].size();
  std::vector<SpaceIndex> points;
  for (std::size_t i = 0; i < std::min(length, most); ++i) {
    const auto value = length <= most   ? i
                       : i <= 2 * reach ? point[axis] + i - reach
                                        : generator.below(length);
    if (value < length && value != point[axis])
      points.emplace_back(point)[axis] = static_cast<std::uint32_t>(value);
  }
  return points;
}

std::vector<SpaceIndex> Space::neighbours(const SpaceIndex& point, Generator& generator) const {
  std::vector<SpaceIndex> points;
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    for (auto& other : variations(point, axis, generator)) {
      if (contains(other)) points.push_back(std::move(other));
    }
  }
  return points;
}

ListedSpace::ListedSpace(std::vector<std::string> names, std::vector<Axis> axes,
                         std::vector<SpaceIndex> points)
    : names_(std::move(names)), axes_(std::move(axes)), points_(std::move(points)) {
  std::ranges::sort(points_);
}

bool ListedSpace::contains(const SpaceIndex& point) const {
  return std::ranges::binary_search(points_, point);
}

std::function<std::optional<SpaceIndex>()> ListedSpace::in_order() const {
  return [this, next = std::size_t{0}]() mutable {
    return next < points_.size() ? std::optional(points_[next++]) : std::nullopt;
  };
}

}  // namespace clgauge
