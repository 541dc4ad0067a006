#include "clgauge/render/html/canvas.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "clgauge/render/html/text_width.hpp"
#include "clgauge/render/text/markup.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge::page {
namespace {

/// By Shape, from the marker's centre.
constexpr std::array marker_outlines{
    "",
    "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0z",
    "m-3.3-3.3h6.6v6.6h-6.6z",
    "m0-4.8l4.6 8.2h-9.2z",
    "m0-4.8l4.8 4.8l-4.8 4.8l-4.8-4.8z",
    "m0 4.8l4.6-8.2h-9.2z",
    "m0-8l2.2 5l5.4.5l-4.1 3.6l1.2 5.4l-4.7-2.8l-4.7 2.8l1.2-5.4l-4.1-3.6l5.4-.5z",
    "m-3.2-3.2l6.4 6.4m0-6.4l-6.4 6.4",
    "m-2.2 0a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0z",
    "m-7 0h14",
    "m0-8v16",
    "m-6-5h12v10h-12z"};

std::string_view marker_class(Shape shape) {
  if (shape == Shape::speck) return "speck";
  if (shape == Shape::block) return "fill";
  return shape == Shape::cross || shape == Shape::dash || shape == Shape::post ? "line" : "marker";
}

}  // namespace

Style nth_style(std::size_t index, Stroke stroke) {
  constexpr std::array shapes{Shape::circle, Shape::square, Shape::triangle, Shape::diamond, Shape::wedge};
  return {fmt::format("c{}", index % distinct_styles), shapes.at(index % shapes.size()), stroke};
}

std::string path_through(std::span<const Pixel> points, bool in_steps) {
  std::string path;
  for (const auto& [x, y] : points) {
    const auto* const pattern = path.empty() ? "M{:.1f} {:.1f}"
                                : in_steps   ? "H{:.1f}V{:.1f}"
                                             : "L{:.1f} {:.1f}";
    path += fmt::format(fmt::runtime(pattern), x, y);
  }
  return path;
}

Canvas::Canvas(Heading heading, Width width, const std::vector<LegendEntry>& legend)
    : chart_{std::move(heading), width} {
  constexpr double title_scale = 1.42;  // Larger, and bold.
  constexpr double room_for_button = 56;
  const double room = right() - margin;
  text({margin, top_ + 8}, fitted(chart_.heading.title, (room - room_for_button) / title_scale),
       Anchor::start, "title");
  top_ += 21;
  if (!chart_.heading.subject.empty()) {
    text({margin, top_ + 7}, fitted(chart_.heading.subject, room), Anchor::start, "muted");
    top_ += 18;
  }
  add_legend(legend);
  top_ += 10;
}

void Canvas::add_legend(const std::vector<LegendEntry>& legend) {
  constexpr double row_height = 18;
  if (legend.empty()) return;
  Pixel at{margin, top_ + 12};
  for (const auto& [name, style] : legend) {
    const double sample = style.stroke == Stroke::none ? 14 : 22;
    const auto label = fitted(name, right() - margin - sample - 5);
    const double width = sample + 5 + text_width(label);
    if (at.x > margin && at.x + width > right()) at = {margin, at.y + row_height};
    curve(std::array{at, Pixel{at.x + sample, at.y}}, style);
    marker({at.x + sample / 2, at.y}, style);
    text({at.x + sample + 5, at.y}, label);
    at.x += width + 12;
  }
  top_ = at.y + row_height / 2;
}

void Canvas::text(Pixel at, std::string_view text, Anchor anchor, std::string_view classes) {
  constexpr std::array anchors{"", " middle", " end"};
  if (text.empty()) return;
  chart_.svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}{}">{}</text>)", at.x, at.y + 4, classes,
                            anchors.at(static_cast<std::size_t>(anchor)), xml_text(text));
}

void Canvas::upright_text(Pixel middle, std::string_view text) {
  chart_.svg += fmt::format(
      R"svg(<text transform="translate({:.1f} {:.1f}) rotate(-90)" class="muted middle">{}</text>)svg",
      middle.x + 4, middle.y, xml_text(text));
}

void Canvas::rectangle(const Box& box, std::string_view classes) {
  chart_.svg +=
      fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" class="{}"/>)", box.left,
                  box.top, std::fmax(box.right - box.left, 0), box.bottom - box.top, classes);
}

void Canvas::line(Pixel from, Pixel to, std::string_view classes) {
  chart_.svg += fmt::format(R"(<path d="{}" class="{}"/>)", path_through(std::array{from, to}), classes);
}

void Canvas::curve(std::span<const Pixel> points, const Style& style) {
  if (style.stroke == Stroke::none || points.size() < 2) return;
  chart_.svg +=
      fmt::format(R"(<path d="{}" class="line {}{}"/>)", path_through(points, style.stroke == Stroke::steps),
                  style.colour, style.stroke == Stroke::dashed ? " dashed" : "");
}

void Canvas::marker(Pixel at, const Style& style) {
  if (style.shape == Shape::none) return;
  chart_.svg += fmt::format(R"(<path d="M{:.1f} {:.1f}{}" class="{} {}"/>)", at.x, at.y,
                            marker_outlines.at(static_cast<std::size_t>(style.shape)),
                            marker_class(style.shape), style.colour);
}

void Canvas::begin_tip(std::string_view tip) {
  constexpr double widest_line = 1500;
  constexpr std::size_t most_lines = 12;
  auto lines = split(tip, "\n");
  lines.resize(std::min(lines.size(), most_lines));
  for (auto& one : lines) one = xml_text(fitted(one, widest_line));
  chart_.svg += fmt::format("<g><title>{}</title>", fmt::join(lines, "\n"));
}

void Canvas::marker_with_tip(Pixel at, const Style& style, std::string_view tip) {
  if (tip.empty()) return marker(at, style);
  begin_tip(tip);
  if (style.shape != Shape::speck) rectangle({at.x - 7, at.y - 7, at.x + 7, at.y + 7}, "target");
  marker(at, style);
  end_tip();
}

Chart Canvas::finish(double bottom) && {
  chart_.height = std::ceil(bottom + margin - 4);
  return std::move(chart_);
}

}  // namespace clgauge::page
