#include "clgauge/render/html/heat_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "clgauge/render/html/text_width.hpp"

namespace clgauge::page {
namespace {

/// Where each colour starts. They are the same in every map, so that maps can be compared.
constexpr std::array heat_steps{1.0, 1.05, 1.1, 1.25, 1.5, 2.0, 4.0, 8.0};

std::size_t heat_of(double ratio) {
  return static_cast<std::size_t>(std::count_if(heat_steps.begin() + 1, heat_steps.end(),
                                                [ratio](double step) { return ratio >= step; }));
}

std::string contrast_with(double ratio) { return heat_of(ratio) < 4 ? "on-light" : "on-dark"; }

void paint_cell(Canvas& canvas, const HeatCell& cell, const Box& box) {
  const Pixel middle{(box.left + box.right) / 2, (box.top + box.bottom) / 2};
  canvas.begin_tip(cell.tip);
  canvas.rectangle(box, cell.ratio ? fmt::format("fill heat{}", heat_of(*cell.ratio)) : "shade");
  if (cell.ratio) {
    const auto text = fmt::format("{:.{}f}", *cell.ratio, *cell.ratio < 9.995 ? 2 : 0);
    if (text_width(text) + 2 <= box.right - box.left)
      canvas.text(middle, text, Anchor::middle, contrast_with(*cell.ratio));
    if (cell.has_failures) canvas.marker({box.right - 4, box.top + 4}, {"bad", Shape::wedge});
  } else {
    canvas.marker(middle, failure_style);
  }
  canvas.end_tip();
}

double paint_scale(Canvas& canvas, const HeatMap& map, double top) {
  constexpr double swatch = 46;
  const std::string title = "time over the fastest";
  const double left = Canvas::margin + text_width(title) + 14;
  if (map.on_scale) {
    const auto& [name, ratio] = *map.on_scale;
    const double x = left + swatch * (static_cast<double>(heat_of(ratio)) + 0.5);
    canvas.marker({x, top + 8}, {"ink", Shape::wedge});
    const auto label = name + ": " + as_ratio.text(ratio);
    const bool fits_after = x + 9 + text_width(label) < canvas.right();
    canvas.text({x + (fits_after ? 9 : -9), top + 7}, label, fits_after ? Anchor::start : Anchor::end);
    top += 16;
  }
  canvas.text({Canvas::margin, top + 5}, title, Anchor::start, "muted");
  for (std::size_t i = 0; i < heat_steps.size(); ++i) {
    const double x = left + swatch * static_cast<double>(i);
    canvas.rectangle({x, top, x + swatch, top + 10}, fmt::format("fill heat{}", i));
    canvas.text({x, top + 21}, as_ratio.tick(heat_steps.at(i)), Anchor::middle, "muted");
  }
  return top + 28;
}

}  // namespace

Chart draw(const HeatMap& map) {
  if (map.cells.empty()) return {};
  const auto column_count = static_cast<double>(map.columns.categories.size());
  const auto row_count = static_cast<double>(map.rows.categories.size());
  std::vector<LegendEntry> legend;
  for (const auto& cell : map.cells) legend.insert(legend.end(), cell.badges.begin(), cell.badges.end());
  if (std::ranges::any_of(map.cells, [](const HeatCell& cell) { return !cell.ratio; }))
    legend.push_back({"all failed", failure_style});
  if (std::ranges::any_of(map.cells, [](const HeatCell& cell) { return cell.ratio && cell.has_failures; }))
    legend.push_back({"some failed", {"bad", Shape::wedge}});
  Canvas canvas(map.heading, column_count > 15 ? Width::full : Width::half, legend);

  const double cell_height = std::clamp(210 / row_count, 20.0, 52.0);
  const double bottom = canvas.top() + cell_height * row_count;
  const Axis y(map.rows, {}, bottom, canvas.top());
  const Box frame{Canvas::margin + 26 + y.widest_label(), canvas.top(), canvas.right(), bottom};
  const Axis x(map.columns, {}, frame.left, frame.right);
  y.draw_beside(canvas, frame);
  const double below_axis = x.draw_below(canvas, frame);
  const auto box_of = [&](const HeatCell& cell) {
    const auto [column, row] = std::pair(static_cast<double>(cell.column), static_cast<double>(cell.row));
    return Box{x.at(column - 0.5) + 0.7, y.at(row + 0.5) + 0.7, x.at(column + 0.5) - 0.7,
               y.at(row - 0.5) - 0.7};
  };
  for (const auto& cell : map.cells) paint_cell(canvas, cell, box_of(cell));
  for (const auto& cell : map.cells) {
    const auto box = box_of(cell);
    if (!cell.badges.empty() && cell.ratio)
      canvas.rectangle({box.left + 0.6, box.top + 0.6, box.right - 0.6, box.bottom - 0.6},
                       "line " + contrast_with(*cell.ratio));
    Pixel corner{box.left + 1, box.top + 1};
    for (const auto& badge : cell.badges) {
      canvas.marker(corner, badge.style);
      corner.y = box.bottom - 1;
    }
  }
  const double end = paint_scale(canvas, map, below_axis + 8);
  return std::move(canvas).finish(end);
}

}  // namespace clgauge::page
