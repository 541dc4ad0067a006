#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clgauge/render/html/content.hpp"

namespace clgauge::page {

struct Pixel {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

enum class Shape { none, circle, square, triangle, diamond, wedge, star, cross, speck, dash, post, block };
enum class Stroke { none, solid, dashed, steps };
enum class Anchor { start, middle, end };

/// Series differ in shape as well as in colour, for readers who cannot tell the colours apart.
struct Style {
  /// A class of assets/chart.css.
  std::string colour = "c0";
  Shape shape = Shape::circle;
  Stroke stroke = Stroke::none;
};

inline constexpr std::size_t distinct_styles = 8;
Style nth_style(std::size_t index, Stroke stroke = Stroke::none);
inline const Style failure_style{"bad", Shape::cross};

struct LegendEntry {
  std::string name;
  Style style;
};

/// Writes one chart's SVG, from the heading down. `classes` are those of assets/chart.css.
class Canvas {
 public:
  static constexpr double margin = 16;

  Canvas(Heading heading, Width width, const std::vector<LegendEntry>& legend);

  /// Where the heading and the legend end.
  double top() const { return top_; }
  double right() const { return static_cast<double>(chart_.width) - margin; }

  /// `at.y` is the middle of the line.
  void text(Pixel at, std::string_view text, Anchor anchor = Anchor::start, std::string_view classes = "");
  void upright_text(Pixel middle, std::string_view text);
  void rectangle(const Box& box, std::string_view classes);
  void line(Pixel from, Pixel to, std::string_view classes);
  void curve(std::span<const Pixel> points, const Style& style);
  void marker(Pixel at, const Style& style);

  /// Hovering over anything drawn until end_tip() shows `tip`, whose first line is its heading.
  void begin_tip(std::string_view tip);
  void end_tip() { chart_.svg += "</g>\n"; }
  void marker_with_tip(Pixel at, const Style& style, std::string_view tip);

  Chart finish(double bottom) &&;

 private:
  void add_legend(const std::vector<LegendEntry>& legend);

  Chart chart_;
  double top_ = margin;
};

/// For the attribute `d`.
std::string path_through(std::span<const Pixel> points, bool in_steps = false);

}  // namespace clgauge::page
