#include "clgauge/render/html/label_placer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "clgauge/render/html/text_width.hpp"

namespace clgauge::page {
namespace {

Box box_around(Pixel at, double reach) { return {at.x - reach, at.y - reach, at.x + reach, at.y + reach}; }

}  // namespace

void LabelPlacer::avoid_mark(Pixel at) { taken_.push_back(box_around(at, 4.5)); }

void LabelPlacer::avoid_curve(std::span<const Pixel> points) {
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto [from, to] = std::pair(points[i - 1], points[i]);
    const int pieces = 1 + static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / 4);
    for (int piece = 0; piece <= pieces; ++piece) {
      const double share = static_cast<double>(piece) / pieces;
      lines_.push_back(box_around({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)}, 1));
    }
  }
}

bool LabelPlacer::is_free(const Box& box, bool may_cross_lines) const {
  const auto touches = [&](const Box& other) {
    return box.left < other.right && other.left < box.right && box.top < other.bottom &&
           other.top < box.bottom;
  };
  return box.left >= frame_.left && box.right <= frame_.right && box.top >= frame_.top &&
         box.bottom <= frame_.bottom && std::ranges::none_of(taken_, touches) &&
         (may_cross_lines || std::ranges::none_of(lines_, touches));
}

void LabelPlacer::place(Canvas& canvas, Pixel at, const std::string& label) {
  constexpr std::array<Pixel, 8> directions{
      {{0, -1}, {1, 0}, {0, 1}, {-1, 0}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}};
  constexpr std::array<std::pair<double, bool>, 5> attempts{
      {{7, false}, {20, false}, {36, false}, {7, true}, {20, true}}};
  const auto text = fitted(label, 0.45 * (frame_.right - frame_.left));
  const Pixel half{text_width(text) / 2 + 1, line_height / 2};
  for (const auto& [distance, may_cross_lines] : attempts) {
    for (const auto& [x, y] : directions) {
      const Pixel edge{at.x + x * distance, at.y + y * distance};
      const Pixel middle{edge.x + x * half.x, edge.y + y * half.y};
      const Box box{middle.x - half.x, middle.y - half.y, middle.x + half.x, middle.y + half.y};
      if (!is_free(box, may_cross_lines)) continue;
      taken_.push_back(box);
      if (distance > attempts.front().first) {
        canvas.line({at.x + 4 * x, at.y + 4 * y}, edge, "rule");
        avoid_curve(std::array{at, edge});
      }
      return canvas.text({edge.x, middle.y}, text,
                         x > 0   ? Anchor::start
                         : x < 0 ? Anchor::end
                                 : Anchor::middle,
                         "halo");
    }
  }
}

}  // namespace clgauge::page
