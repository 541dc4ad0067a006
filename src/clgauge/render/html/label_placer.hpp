#pragma once

#include "clgauge/render/html/canvas.hpp"

namespace clgauge::page {

/// Finds room within a frame for labels, clear of each other, of the marks and, if it can, of the lines.
class LabelPlacer {
 public:
  explicit LabelPlacer(const Box& frame) : frame_(frame) {}

  void avoid_mark(Pixel at);
  void avoid_curve(std::span<const Pixel> points);

  /// Leaves out a label for which there is no room. Hovering still shows it.
  void place(Canvas& canvas, Pixel at, const std::string& label);

 private:
  bool is_free(const Box& box, bool may_cross_lines) const;

  Box frame_;
  std::vector<Box> taken_;
  std::vector<Box> lines_;
};

}  // namespace clgauge::page
