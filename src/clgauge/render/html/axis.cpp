#include "clgauge/render/html/axis.hpp"

#include <algorithm>

#include "clgauge/render/html/text_width.hpp"

namespace clgauge::page {
namespace {

/// A file may hold any number, and the sums below must stay finite.
constexpr double largest_on_axis = 1e30;
constexpr double widest_category = 110;

}  // namespace

Axis::Axis(const AxisPlan& plan, std::vector<double> values, double from, double to)
    : title_(plan.title), from_(from), to_(to), has_grid_(plan.categories.empty()) {
  values.insert(values.end(), plan.covers.begin(), plan.covers.end());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) values.push_back(1);
  const double least = std::clamp(std::ranges::min(values), -largest_on_axis, largest_on_axis);
  const double most = std::clamp(std::ranges::max(values), -largest_on_axis, largest_on_axis);
  const bool wants_logarithm = plan.spacing == Spacing::decades || plan.spacing == Spacing::octaves ||
                               (plan.spacing == Spacing::by_range && most > 10 * least);
  if (!plan.categories.empty()) {
    low_ = -0.5;
    high_ = static_cast<double>(plan.categories.size()) - 0.5;
    for (const auto& name : plan.categories)
      ticks_.push_back({at(static_cast<double>(ticks_.size())), fitted(name, widest_category)});
  } else if (wants_logarithm && least > 1 / largest_on_axis) {
    lay_out_logarithmic(plan.quantity, least, most, plan.spacing == Spacing::octaves);
  } else {
    lay_out_linear(plan.quantity, plan.spacing == Spacing::linear ? least : std::min(least, 0.0), most);
  }
  thin_labels();
}

double Axis::at(double value) const {
  const double share = ((logarithmic_ ? std::log(value) : value) - low_) / (high_ - low_);
  return std::lerp(from_, to_, std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0));
}

double Axis::round_step(const Quantity& quantity, double least, double most) const {
  const double pixels_a_tick = to_ < from_ ? 34 : std::max(text_width(quantity.tick(most)), 36.0) + 9;
  const double rough = (most - least) / std::clamp(std::abs(to_ - from_) / pixels_a_tick, 2.0, 10.0);
  if (quantity.kind == Quantity::Kind::bytes) return std::exp2(std::ceil(std::log2(rough)));
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double step = decade * (rough <= decade ? 1 : rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
  const bool counts = quantity.kind == Quantity::Kind::number && most == std::floor(most) && most >= 1;
  return counts ? std::max(step, 1.0) : step;
}

void Axis::add_round_ticks(const Quantity& quantity, double least, double most, double step) {
  const auto last = std::llround(std::floor(most / step + 1e-6));
  for (auto index = std::llround(std::ceil(least / step - 1e-6)); index <= last; ++index) {
    const double value = static_cast<double>(index) * step;
    ticks_.push_back({at(value), quantity.tick(value)});
  }
}

void Axis::lay_out_linear(const Quantity& quantity, double least, double most) {
  if (std::max(-least, most) < 1 / largest_on_axis) most = 1;
  const double padding = std::max(0.04 * (most - least), 0.01 * std::max(-least, most));
  low_ = least >= 0 ? std::max(least - padding, 0.0) : least - padding;
  high_ = most + padding;
  add_round_ticks(quantity, low_, high_,
                  round_step(quantity, low_, most == std::floor(most) ? std::ceil(high_) : high_));
}

void Axis::lay_out_logarithmic(const Quantity& quantity, double least, double most, bool in_octaves) {
  logarithmic_ = true;
  const double padding = std::max(0.045 * std::log(most / least), 0.05);
  low_ = std::log(least) - padding;
  high_ = std::log(most) + padding;
  least = std::exp(low_);
  most = std::exp(high_);
  if (most < (in_octaves ? 4 : 3) * least)
    return add_round_ticks(quantity, least, most, round_step(quantity, least, most));
  const double base = in_octaves ? 2 : 10;
  const auto multiples = in_octaves || most > 500 * least ? std::vector{1.0}
                         : most > 15 * least              ? std::vector{1.0, 2.0, 5.0}
                                                          : std::vector{1.0, 1.5, 2.0, 3.0, 5.0, 7.0};
  for (auto power = std::lround(low_ / std::log(base)) - 1; std::pow(base, power) <= most; ++power) {
    for (const double multiple : multiples) {
      const double value = multiple * std::pow(base, power);
      if (value >= least && value <= most) ticks_.push_back({at(value), quantity.tick(value)});
    }
  }
}

void Axis::thin_labels() {
  const auto reach = [&](const Tick& tick) {
    return (to_ < from_ ? line_height : text_width(tick.label) + 9) / 2;
  };
  const auto is_crowded = [&](std::size_t stride) {
    for (auto i = stride; i < ticks_.size(); i += stride) {
      const auto& previous = ticks_[i - stride];
      if (std::abs(ticks_[i].pixel - previous.pixel) < reach(ticks_[i]) + reach(previous)) return true;
    }
    return false;
  };
  std::size_t stride = 1;
  while (is_crowded(stride)) ++stride;
  for (std::size_t i = 0; i < ticks_.size(); ++i) {
    if (i % stride != 0) ticks_[i].label.clear();
  }
}

double Axis::widest_label() const {
  double widest = 0;
  for (const auto& tick : ticks_) widest = std::max(widest, text_width(tick.label));
  return widest;
}

double Axis::draw_below(Canvas& canvas, const Box& frame) const {
  for (const auto& [pixel, label] : ticks_) {
    if (label.empty()) continue;
    canvas.line({pixel, has_grid_ ? frame.top : frame.bottom}, {pixel, frame.bottom + 4}, "grid");
    const double reach = text_width(label) / 2;
    if (pixel - reach > 2 && pixel + reach < canvas.right() + Canvas::margin - 2)
      canvas.text({pixel, frame.bottom + 14}, label, Anchor::middle, "muted");
  }
  canvas.line({frame.left, frame.bottom}, {frame.right, frame.bottom}, "rule");
  const double middle = (frame.left + frame.right) / 2;
  canvas.text(
      {middle, frame.bottom + 33},
      fitted(title_ + (logarithmic_ ? " (log scale)" : ""), 2 * std::min(middle, canvas.right() - middle)),
      Anchor::middle, "muted");
  return frame.bottom + 40;
}

void Axis::draw_beside(Canvas& canvas, const Box& frame) const {
  for (const auto& [pixel, label] : ticks_) {
    if (label.empty()) continue;
    if (has_grid_) canvas.line({frame.left, pixel}, {frame.right, pixel}, "grid");
    canvas.text({frame.left - 7, pixel}, label, Anchor::end, "muted");
  }
  canvas.upright_text({Canvas::margin + 5, (frame.top + frame.bottom) / 2},
                      fitted(title_ + (logarithmic_ ? " (log scale)" : ""), frame.bottom - frame.top + 20));
}

}  // namespace clgauge::page
