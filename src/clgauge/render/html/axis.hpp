#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "clgauge/render/html/canvas.hpp"
#include "clgauge/render/html/quantity.hpp"

namespace clgauge::page {

/// `by_range` is `from_zero`, unless the values are over ten times apart; it is then `decades`.
enum class Spacing { linear, from_zero, decades, octaves, by_range };

struct AxisPlan {
  std::string title;
  Quantity quantity{};
  Spacing spacing = Spacing::by_range;
  /// If there are any, the values are indices in it.
  std::vector<std::string> categories{};
  /// Values that the axis covers, although nothing is drawn there.
  std::vector<double> covers{};
};

struct Tick {
  double pixel;
  /// Empty where there is no room for it.
  std::string label;
};

/// Maps values to pixels, with round ticks whose labels do not touch.
class Axis {
 public:
  /// It is vertical if `to` is less than `from`.
  Axis(const AxisPlan& plan, std::vector<double> values, double from, double to);

  /// A value beyond either end is put at that end.
  double at(double value) const;
  bool is_logarithmic() const { return logarithmic_; }
  double widest_label() const;

  /// These draw the grid, the labels and the title around `frame`. The first returns the new bottom.
  double draw_below(Canvas& canvas, const Box& frame) const;
  void draw_beside(Canvas& canvas, const Box& frame) const;

 private:
  void lay_out_linear(const Quantity& quantity, double least, double most);
  void lay_out_logarithmic(const Quantity& quantity, double least, double most, bool in_octaves);
  void add_round_ticks(const Quantity& quantity, double least, double most, double step);
  double round_step(const Quantity& quantity, double least, double most) const;
  void thin_labels();

  std::string title_;
  double from_;
  double to_;
  bool logarithmic_ = false;
  bool has_grid_ = true;
  /// Logarithms, if it is logarithmic.
  double low_ = 0;
  double high_ = 1;
  std::vector<Tick> ticks_;
};

}  // namespace clgauge::page
