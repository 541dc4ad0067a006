#include "clgauge/render/html/plot.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "clgauge/render/html/label_placer.hpp"

namespace clgauge::page {
namespace {

constexpr double failure_strip = 18;
constexpr std::size_t most_labels = 40;

std::vector<LegendEntry> legend_of(const Plot& plot) {
  std::vector<LegendEntry> legend;
  for (const auto& series : plot.series) {
    if (!series.name.empty() && !series.marks.empty()) legend.push_back({series.name, series.style});
  }
  for (const auto& level : plot.levels) {
    if (!level.name.empty()) legend.push_back({level.name, {level.colour, Shape::none, Stroke::dashed}});
  }
  if (!plot.failures.empty()) legend.push_back({"failed", failure_style});
  return legend;
}

std::vector<double> coordinates(const Plot& plot, double Mark::*coordinate) {
  std::vector<double> values;
  for (const auto& series : plot.series) {
    for (const auto& mark : series.marks) values.push_back(mark.*coordinate);
  }
  if (coordinate == &Mark::x) {
    for (const auto& mark : plot.failures) values.push_back(mark.x);
  } else {
    for (const auto& level : plot.levels) values.push_back(level.value);
  }
  return values;
}

/// The same for plots that stand side by side, unless a legend is long.
double frame_bottom(const Plot& plot, const Canvas& canvas) {
  return plot.width == Width::third ? std::max(canvas.top() + 140, 246.0)
                                    : std::max(canvas.top() + 220, 336.0);
}

class PlotPainter {
 public:
  explicit PlotPainter(const Plot& plot)
      : plot_(plot),
        canvas_(plot.heading, plot.width, legend_of(plot)),
        top_(canvas_.top() + (plot.failures.empty() ? 0 : failure_strip)),
        y_(plot.y, coordinates(plot, &Mark::y), frame_bottom(plot, canvas_), top_),
        frame_{Canvas::margin + 26 + y_.widest_label(), top_, canvas_.right() - 6,
               frame_bottom(plot, canvas_)},
        x_(plot.x, coordinates(plot, &Mark::x), frame_.left, frame_.right),
        placer_(frame_) {}

  Chart paint() && {
    paint_zones();
    y_.draw_beside(canvas_, frame_);
    const double bottom = x_.draw_below(canvas_, frame_);
    for (const auto& level : plot_.levels)
      paint_guide(level, {frame_.left, y_.at(level.value)}, {frame_.right, y_.at(level.value)});
    for (const auto& moment : plot_.moments)
      paint_guide(moment, {x_.at(moment.value), frame_.top}, {x_.at(moment.value), frame_.bottom});
    for (const auto& series : plot_.series) paint_series(series);
    paint_failures();
    paint_labels();
    return std::move(canvas_).finish(bottom);
  }

 private:
  Pixel place_of(const Mark& mark) const { return {x_.at(mark.x), y_.at(mark.y)}; }

  void paint_zones() {
    Box box = frame_;
    for (std::size_t i = 0; i < plot_.zones.size(); ++i) {
      box.right = x_.at(plot_.zones[i].end);
      canvas_.begin_tip(plot_.zones[i].tip);
      canvas_.rectangle(box, i % 2 == 0 ? "shade" : "target");
      canvas_.end_tip();
      box.left = box.right;
    }
  }

  void paint_guide(const Guide& guide, Pixel from, Pixel to) {
    canvas_.line(from, to, "line thin dashed " + guide.colour);
    placer_.avoid_curve(std::array{from, to});
  }

  void paint_series(const Series& series) {
    std::vector<Pixel> points;
    points.reserve(series.marks.size());
    for (const auto& mark : series.marks) points.push_back(place_of(mark));
    canvas_.curve(points, series.style);
    if (series.style.stroke != Stroke::none) placer_.avoid_curve(points);
    // Of marks that would hide each other, one is enough. That bounds the size of a chart of any search.
    const double grain = series.marks.size() > 2000 ? 6 : 2;
    std::set<std::pair<long, long>> painted;
    for (const auto& mark : series.marks) {
      const auto at = place_of(mark);
      if (!painted.emplace(std::lround(at.x / grain), std::lround(at.y / grain)).second) continue;
      if (mark.high > mark.low)
        canvas_.line({at.x, y_.at(mark.low)}, {at.x, y_.at(mark.high)}, "line thin " + series.style.colour);
      canvas_.marker_with_tip(at, series.style, mark.tip);
      if (series.style.shape != Shape::none) placer_.avoid_mark(at);
    }
  }

  void paint_failures() {
    std::set<long> painted;
    for (const auto& mark : plot_.failures) {
      const Pixel at{x_.at(mark.x), frame_.top - failure_strip / 2 - 2};
      if (painted.insert(std::lround(at.x / 4)).second) canvas_.marker_with_tip(at, failure_style, mark.tip);
    }
  }

  void paint_labels() {
    std::size_t count = 0;
    const auto place = [&](Pixel at, const std::string& label) {
      if (!label.empty() && ++count <= most_labels) placer_.place(canvas_, at, label);
    };
    for (const auto& moment : plot_.moments) place({x_.at(moment.value), frame_.top + 9}, moment.name);
    for (const auto& series : plot_.series) {
      for (const auto& mark : series.marks) place(place_of(mark), mark.label);
    }
  }

  const Plot& plot_;
  Canvas canvas_;
  double top_;
  Axis y_;
  Box frame_;
  Axis x_;
  LabelPlacer placer_;
};

}  // namespace

Chart draw(const Plot& plot) {
  if (std::ranges::all_of(plot.series, [](const Series& series) { return series.marks.empty(); })) return {};
  return PlotPainter(plot).paint();
}

}  // namespace clgauge::page
