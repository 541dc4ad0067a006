#include "clgauge/render/html/bar_chart.hpp"

#include <algorithm>

#include "clgauge/render/html/text_width.hpp"

namespace clgauge::page {
namespace {

constexpr double bar_pitch = 16;
constexpr double gap_between_rows = 6;

double height_of(const BarRow& row) {
  return bar_pitch * static_cast<double>(row.bars.size()) + gap_between_rows;
}

void paint_interval(Canvas& canvas, const Axis& axis, const Bar& bar, double y, const std::string& classes) {
  if (bar.high <= bar.low) return;
  canvas.line({axis.at(bar.low), y}, {axis.at(bar.high), y}, classes);
  for (const auto& [end, outwards] : {std::pair(bar.low, -1.0), {bar.high, 1.0}}) {
    const double x = axis.at(end);
    const double back = x == axis.at(outwards * INFINITY) ? x - 5 * outwards : x;
    for (const double side : {-3.0, 3.0}) canvas.line({x, y}, {back, y + side}, classes);
  }
}

void paint_bar(Canvas& canvas, const Axis& axis, const Bar& bar, double y, bool as_point) {
  if (!bar.value) return;
  const double x = axis.at(*bar.value);
  if (as_point) {
    paint_interval(canvas, axis, bar, y, "line thin " + bar.style.colour);
    canvas.marker({x, y}, bar.style);
  } else {
    canvas.rectangle({axis.at(0), y - 6, std::max(x, axis.at(0) + 1), y + 6}, "fill " + bar.style.colour);
    if (axis.at(bar.high) - axis.at(bar.low) > 3) paint_interval(canvas, axis, bar, y, "line thin ink");
  }
  if (bar.limit > 0) canvas.marker({axis.at(bar.limit), y}, limit_style);
}

}  // namespace

Chart draw(const BarChart& chart) {
  if (chart.rows.empty()) return {};
  std::vector<double> values;
  double names_width = 0;
  double texts_width = 0;
  double height = 0;
  for (const auto& row : chart.rows) {
    names_width = std::max(names_width, text_width(row.name));
    height += height_of(row);
    for (const auto& bar : row.bars) {
      texts_width = std::max(texts_width, text_width(bar.text));
      if (bar.value) values.push_back(*bar.value);
      if (bar.limit > 0) values.push_back(bar.limit);
    }
  }
  names_width =
      std::min(names_width, (chart.width == Width::full ? 0.56 : 0.38) * static_cast<double>(chart.width));
  texts_width = std::min(texts_width, 0.28 * static_cast<double>(chart.width));

  Canvas canvas(chart.heading, chart.width, chart.legend);
  const Box frame{Canvas::margin + names_width + 10, canvas.top(), canvas.right() - texts_width - 12,
                  canvas.top() + height};
  const Axis axis(chart.axis, values, frame.left, frame.right);
  const bool as_points = axis.is_logarithmic() || chart.axis.spacing == Spacing::linear;
  const double bottom = axis.draw_below(canvas, frame);
  if (chart.origin)
    canvas.line({axis.at(*chart.origin), frame.top}, {axis.at(*chart.origin), frame.bottom}, "rule");
  double top = frame.top;
  for (const auto& row : chart.rows) {
    const double next_top = top + height_of(row);
    if (row.band.second > row.band.first)
      canvas.rectangle({axis.at(row.band.first), top, axis.at(row.band.second), next_top}, "fill band");
    if (as_points || row.bars.size() > 1) canvas.line({Canvas::margin, top}, {canvas.right(), top}, "grid");
    canvas.text({frame.left - 10, (top + next_top) / 2}, fitted(row.name, names_width), Anchor::end);
    double y = top + (gap_between_rows + bar_pitch) / 2;
    for (const auto& bar : row.bars) {
      canvas.begin_tip(bar.tip);
      canvas.rectangle({Canvas::margin, y - bar_pitch / 2, canvas.right(), y + bar_pitch / 2}, "target");
      paint_bar(canvas, axis, bar, y, as_points);
      canvas.text({canvas.right(), y}, fitted(bar.text, texts_width), Anchor::end,
                  bar.value ? "" : bar.style.colour);
      canvas.end_tip();
      y += bar_pitch;
    }
    top = next_top;
  }
  return std::move(canvas).finish(bottom);
}

}  // namespace clgauge::page
