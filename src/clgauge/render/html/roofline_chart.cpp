#include <fmt/format.h>

#include <algorithm>

#include "clgauge/render/html/bar_chart.hpp"
#include "clgauge/render/html/device_charts.hpp"
#include "clgauge/render/html/plot.hpp"
#include "clgauge/results/roofline.hpp"

namespace clgauge::page {
namespace {

const Quantity as_flops = as_rate("FLOP/s");

Mark kernel_mark(const std::string& name, double flops, double bytes, const Roofs& roofs) {
  const double intensity = flops / bytes;
  const double memory_roof = intensity * roofs.bytes_per_second;
  return {intensity, flops,
          fmt::format("{}\n{}, {}\n{:.3g} FLOP a byte\n{} of the {} roof", name, as_flops.text(flops),
                      as_rate("B/s").text(bytes), intensity,
                      share_text(flops / std::min(memory_roof, roofs.fp32)),
                      memory_roof < roofs.fp32 ? "memory" : "FP32")};
}

Series roof_series(const std::string& name, Style style, double peak, double bandwidth, const AxisPlan& x) {
  const double ridge = peak / bandwidth;
  const auto tip = fmt::format("{}\n{} from {:.3g} FLOP a byte on\n{} below that", name, as_flops.text(peak),
                               ridge, as_rate("B/s").text(bandwidth));
  const double least = std::ranges::min(x.covers);
  style.shape = Shape::none;
  return {name,
          style,
          {{least, least * bandwidth, tip}, {ridge, peak, tip}, {std::ranges::max(x.covers), peak, tip}}};
}

Series swept_intensities(const Run& profile, const Roofs& roofs) {
  Series series{"FP32 sweep", {"c6", Shape::diamond}};
  for (const auto& row : profile.rows) {
    const auto bytes = row.counters.find("bytes_per_second");
    if (row.name.starts_with("sweep/roofline/") && row.rate() > 0 && bytes != row.counters.end() &&
        bytes->second > 0)
      series.marks.push_back(kernel_mark(row.name, row.rate(), bytes->second, roofs));
  }
  return series;
}

void add_one_device(Plot& plot, const Run& profile, const Roofs& roofs,
                    const std::vector<RooflineKernel>& kernels) {
  std::vector<Series> points{
      swept_intensities(profile, roofs), {"kernel", {"c5", Shape::circle}}, {"tuned", {"c1", Shape::star}}};
  for (const auto& kernel : kernels) {
    if (kernel.flops_per_second <= 0 || kernel.bytes_per_second <= 0) continue;
    auto& marks = points[kernel.is_tuned ? 2 : 1].marks;
    marks.push_back(kernel_mark(kernel.name, kernel.flops_per_second, kernel.bytes_per_second, roofs));
    marks.back().label = kernel.name;
  }
  for (const auto& series : points) {
    for (const auto& mark : series.marks)
      plot.x.covers.insert(plot.x.covers.end(), {mark.x / 1.5, mark.x * 1.5});
  }
  const double bandwidth = roofs.bytes_per_second;
  auto slope = roof_series("memory " + as_rate("B/s").text(bandwidth), {"ink", Shape::none, Stroke::solid},
                           std::max({roofs.fp16, roofs.fp32, roofs.fp64}), bandwidth, plot.x);
  slope.marks.pop_back();
  plot.series.push_back(std::move(slope));
  for (const auto& [name, peak, style] :
       {std::tuple("FP32", roofs.fp32, Style{"c0", Shape::none, Stroke::solid}),
        {"FP64", roofs.fp64, {"c2", Shape::none, Stroke::dashed}},
        {"FP16", roofs.fp16, {"c3", Shape::none, Stroke::dashed}}}) {
    if (peak <= 0) continue;
    auto roof = roof_series(fmt::format("{} {}", name, as_flops.text(peak)), style, peak, bandwidth, plot.x);
    roof.marks.erase(roof.marks.begin());
    plot.series.push_back(std::move(roof));
  }
  plot.series.insert(plot.series.end(), points.begin(), points.end());
  plot.heading.caption = fmt::format(
      "An FP32 kernel is bound by memory below {:.3g} FLOP a byte. {}", roofs.fp32 / roofs.bytes_per_second,
      points[1].marks.empty() && points[2].marks.empty()
          ? "Kernels of runs and tunings on this device are shown here if "
            "their specs give both bytes and flops."
          : "Above the slope, a cache serves it, or its bytes are overstated.");
}

}  // namespace

Chart roofline_chart(Runs profiles, const std::vector<RooflineKernel>& kernels) {
  Plot plot{{"Roofline", subject_of(profiles), "The FP32 roof of each device."},
            {"arithmetic intensity, FLOP a byte", as_number, Spacing::decades, {}, {0.1}},
            {"rate", as_flops, Spacing::decades}};
  std::vector<std::pair<std::size_t, Roofs>> usable;
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    const Roofs roofs(profiles[i]->report);
    if (roofs.fp32 <= 0 || roofs.bytes_per_second <= 0) continue;
    usable.emplace_back(i, roofs);
    for (const double peak : {roofs.fp16, roofs.fp32, roofs.fp64}) {
      if (peak <= 0) continue;
      plot.x.covers.insert(plot.x.covers.end(),
                           {peak / roofs.bytes_per_second / 4, 20 * peak / roofs.bytes_per_second});
      plot.y.covers.push_back(1.6 * peak);
    }
  }
  for (const auto& [index, roofs] : usable) {
    if (profiles.size() == 1) {
      add_one_device(plot, *profiles.front(), roofs, kernels);
      break;
    }
    auto roof = roof_series(profiles[index]->label, nth_style(index, Stroke::solid), roofs.fp32,
                            roofs.bytes_per_second, plot.x);
    roof.style = nth_style(index, Stroke::solid);
    roof.marks.back().label = as_flops.text(roofs.fp32);
    plot.series.push_back(std::move(roof));
  }
  return draw(plot);
}

Chart roof_share_chart(const Run& profile, const std::vector<RooflineKernel>& kernels) {
  constexpr std::size_t most_kernels = 30;
  const Roofs roofs(profile.report);
  if (roofs.fp32 <= 0 || roofs.bytes_per_second <= 0) return {};
  BarChart chart{{"Kernels against their roofs", profile.label,
                  "Each is held against the nearer roof: the measured memory bandwidth, or the FP32 rate."},
                 {"share of the roof, %", as_number, Spacing::from_zero, {}, {100}},
                 Width::full,
                 {{"memory", {"c0", Shape::block}}, {"FP32", {"c1", Shape::block}}}};
  chart.origin = 100;
  if (kernels.size() > most_kernels)
    chart.heading.caption += fmt::format(" The first {} of {}.", most_kernels, kernels.size());
  for (const auto& kernel : std::span(kernels).first(std::min(kernels.size(), most_kernels))) {
    const double of_memory = kernel.bytes_per_second / roofs.bytes_per_second;
    const double share = std::max(of_memory, kernel.flops_per_second / roofs.fp32);
    const bool by_memory = share == of_memory;
    const auto rate =
        by_memory ? as_rate("B/s").text(kernel.bytes_per_second) : as_flops.text(kernel.flops_per_second);
    chart.rows.push_back({kernel.name,
                          {{100 * share, rate + " · " + share_text(share),
                            fmt::format("{}\n{}\n{} of the {} roof", kernel.name, rate, share_text(share),
                                        by_memory ? "memory" : "FP32"),
                            nth_style(by_memory ? 0 : 1)}}});
  }
  return draw(chart);
}

}  // namespace clgauge::page
