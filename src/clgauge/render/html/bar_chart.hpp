#pragma once

#include <optional>

#include "clgauge/render/html/axis.hpp"

namespace clgauge::page {

struct Bar {
  /// Without one, only `text` is shown.
  std::optional<double> value{};
  /// In a column of its own, on the right.
  std::string text{};
  std::string tip{};
  Style style{};
  /// Its interval, if `high` is above `low`. An arrow marks an end that is off the axis.
  double low = 0;
  double high = 0;
  /// A value to hold it against; 0 for none.
  double limit = 0;
};

struct BarRow {
  std::string name;
  std::vector<Bar> bars{};
  /// Shaded, if the second is above the first.
  std::pair<double, double> band{};
};

/// Named rows along one axis. Only an axis from zero has bars, since a length means nothing on the others:
/// those have points.
struct BarChart {
  Heading heading;
  AxisPlan axis;
  Width width = Width::half;
  std::vector<LegendEntry> legend{};
  std::vector<BarRow> rows{};
  /// Where a line runs down through the rows.
  std::optional<double> origin{};
};

inline const Style limit_style{"ink", Shape::post};

Chart draw(const BarChart& chart);

}  // namespace clgauge::page
