#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/core/generator.hpp"
#include "clgauge/core/settings.hpp"
#include "clgauge/spec/space_index.hpp"

namespace clgauge {

/// The values along one dimension.
using Axis = std::vector<Setting>;

/// By ratio: 3000 is nearer to 4000 than to 2000.
double gap_between(double left, double right);
/// The position of `value`, or of the nearest number. Nothing for a word that the axis lacks.
std::optional<std::uint32_t> nearest_on(const Axis& axis, const Setting& value);

/// What a strategy may know of a search: where the valid points are, and nothing of their times.
class Space {
 public:
  virtual ~Space() = default;

  virtual const std::vector<Axis>& axes() const = 0;
  /// One for each axis. They match up the axes of two spaces, and no strategy reads them.
  virtual const std::vector<std::string>& names() const = 0;
  virtual bool contains(const SpaceIndex& point) const = 0;
  /// `point` if it is valid, or else one that serves in its place, if there is an obvious one.
  virtual std::optional<SpaceIndex> settled(SpaceIndex point) const;
  virtual SpaceIndex sample(Generator& generator) const = 0;
  /// Each call of the result gives the next point, and then nothing.
  virtual std::function<std::optional<SpaceIndex>()> in_order() const = 0;
  /// Valid points one change away. Of a long axis, the near values and some far ones.
  virtual std::vector<SpaceIndex> neighbours(const SpaceIndex& point, Generator& generator) const;

 protected:
  /// `point` with other values on one axis, valid or not.
  std::vector<SpaceIndex> variations(const SpaceIndex& point, std::size_t axis, Generator& generator) const;
};

/// A space whose points are all known.
class ListedSpace : public Space {
 public:
  /// There is at least one point.
  ListedSpace(std::vector<std::string> names, std::vector<Axis> axes, std::vector<SpaceIndex> points);

  const std::vector<Axis>& axes() const override { return axes_; }
  const std::vector<std::string>& names() const override { return names_; }
  bool contains(const SpaceIndex& point) const override;
  SpaceIndex sample(Generator& generator) const override { return points_[generator.below(points_.size())]; }
  std::function<std::optional<SpaceIndex>()> in_order() const override;

 private:
  std::vector<std::string> names_;
  std::vector<Axis> axes_;
  /// Sorted.
  std::vector<SpaceIndex> points_;
};

}  // namespace clgauge
