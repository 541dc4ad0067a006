#pragma once

#include "clgauge/render/html/axis.hpp"

namespace clgauge::page {

struct Mark {
  double x = 0;
  double y = 0;
  std::string tip{};
  /// Written beside it.
  std::string label{};
  /// The interval of y, if `high` is above `low`.
  double low = 0;
  double high = 0;
};

struct Series {
  /// For the legend. Empty to stay out of it.
  std::string name;
  Style style;
  std::vector<Mark> marks{};
};

/// A dashed line across the plot.
struct Guide {
  std::string name;
  double value;
  std::string colour = "ink";
};

/// A stretch of the x axis, which reaches from the previous one. Every other one is shaded.
struct Zone {
  double end;
  std::string tip;
};

/// Points and lines between two axes.
struct Plot {
  Heading heading;
  AxisPlan x;
  AxisPlan y;
  Width width = Width::half;
  /// Later ones lie on top.
  std::vector<Series> series{};
  /// Named in the legend.
  std::vector<Guide> levels{};
  /// Named beside the line.
  std::vector<Guide> moments{};
  std::vector<Zone> zones{};
  /// They have no y, and stand in a strip above the rest.
  std::vector<Mark> failures{};
};

Chart draw(const Plot& plot);

}  // namespace clgauge::page
