#pragma once

#include <optional>

#include "clgauge/render/html/axis.hpp"

namespace clgauge::page {

struct HeatCell {
  std::size_t column = 0;
  std::size_t row = 0;
  /// Its time over the least. Nothing if all that was tried there failed.
  std::optional<double> ratio{};
  bool has_failures = false;
  std::string tip{};
  /// Pinned to its corners.
  std::vector<LegendEntry> badges{};
};

/// Times, as multiples of the least, on a grid of categories.
struct HeatMap {
  Heading heading;
  AxisPlan columns;
  AxisPlan rows;

  std::vector<HeatCell> cells{};
  /// A name and a ratio that have no cell, and are marked on the scale of colours.
  std::optional<std::pair<std::string, double>> on_scale{};
};

Chart draw(const HeatMap& map);

}  // namespace clgauge::page
