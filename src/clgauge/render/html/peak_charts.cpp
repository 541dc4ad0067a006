#include <algorithm>
#include <array>
#include <map>

#include "clgauge/render/html/bar_chart.hpp"
#include "clgauge/render/html/device_charts.hpp"

namespace clgauge::page {
namespace {

struct PeakFamily {
  const char* title;
  /// Empty for a time.
  std::string_view unit;
  const char* axis = "rate";
};

/// Figures of one order of size share a chart.
enum PeakKind { floating, tensor, integer, memory, transfers, launches, atomics, on_chip, no_peak };

constexpr std::array peak_families{PeakFamily{"Floating point", "FLOP/s"},
                                   PeakFamily{"Tensor cores", "OP/s"},
                                   PeakFamily{"Integers and special functions", "OP/s"},
                                   PeakFamily{"Memory bandwidth", "B/s"},
                                   PeakFamily{"Transfers", "B/s", "rate at the largest size"},
                                   PeakFamily{"Launches and builds", "", "time"},
                                   PeakFamily{"Atomics", "OP/s"},
                                   PeakFamily{"Local and constant memory", "B/s"}};

PeakKind peak_kind(const RunRow& row) {
  const auto& name = row.name;
  const auto unit = row.quantity().unit;
  if (name.starts_with("launch/")) return launches;
  if (name.starts_with("compute/tensor/") && !unit.empty()) return tensor;
  if (name.starts_with("compute/")) return unit == "FLOP/s" ? floating : unit == "OP/s" ? integer : no_peak;
  if (name.starts_with("memory/atomic/") && !unit.empty()) return atomics;
  if (unit != "B/s") return no_peak;
  if (name == "memory/local" || name == "memory/constant") return on_chip;
  if (name.starts_with("memory/") || name.starts_with("transfer/device_to_device/")) return memory;
  return name.starts_with("transfer/") ? transfers : no_peak;
}

/// Empty unless the row is one of the family's peaks. Of a transfer's sizes, the last stands for all.
std::string peak_name(const RunRow& row, const PeakFamily& family) {
  if (!row.has_time() || peak_kind(row) != &family - peak_families.data()) return {};
  auto name = row.name.starts_with("transfer/") ? row.name.substr(0, row.name.find("/size:")) : row.name;
  name.erase(0, name.find('/') + 1);
  if (name.starts_with("tensor/") || name.starts_with("atomic/")) name.erase(0, name.find('/') + 1);
  return name.find(':') == std::string::npos ? name : "";
}

Bar peak_bar(const Run& run, const RunRow& row, const PeakFamily& family) {
  const auto& time = row.measurement;
  Bar bar{.value = time.median.count(), .tip = row.tip(), .low = time.low.count(), .high = time.high.count()};
  bar.text = as_time.text(*bar.value);
  if (family.unit.empty()) return bar;
  bar = {row.rate(), row.quantity().text(row.rate()), bar.tip,
         {},         row.figure_at(time.high),        row.figure_at(time.low)};
  if (run.report.profile && run.report.profile->limits.contains(row.name)) {
    bar.limit = run.report.profile->limits.at(row.name);
    bar.tip +=
        '\n' + share_text(row.rate() / bar.limit) + " of the hardware's " + row.quantity().text(bar.limit);
  }
  return bar;
}

/// Bars are easier to read than points, until a device's, or most, would be too short to see.
bool bars_suit(const std::vector<BarRow>& rows) {
  std::vector<double> values;
  for (const auto& row : rows) {
    for (const auto& bar : row.bars) {
      if (bar.value) values.push_back(*bar.value);
    }
  }
  std::ranges::sort(values);
  return values.back() < 40 * values[rows.front().bars.size() > 1 ? 0 : values.size() / 3];
}

Chart peak_chart(Runs profiles, const PeakFamily& family) {
  BarChart chart{{family.title, subject_of(profiles)},
                 {family.axis, family.unit.empty() ? as_time : as_rate(std::string(family.unit))}};
  std::map<std::string, std::size_t> positions;
  bool has_limits = false;
  for (std::size_t device = 0; device < profiles.size(); ++device) {
    const auto& run = *profiles[device];
    for (const auto& row : run.rows) {
      const auto name = peak_name(row, family);
      if (name.empty()) continue;
      const auto [entry, is_new] = positions.try_emplace(name, chart.rows.size());
      if (is_new)
        chart.rows.push_back(
            {name,
             std::vector(profiles.size(), Bar{.text = "none", .tip = "not measured", .style = {"muted"}})});
      auto& bar = chart.rows[entry->second].bars[device] = peak_bar(run, row, family);
      bar.style = nth_style(device);
      if (profiles.size() > 1) bar.tip += '\n' + run.label;
      if (profiles.size() > 1) bar.limit = 0;
      has_limits = has_limits || bar.limit > 0;
    }
  }
  if (chart.rows.empty()) return {};
  const bool suits_bars = bars_suit(chart.rows);
  chart.axis.spacing = suits_bars ? Spacing::from_zero : Spacing::decades;
  for (std::size_t device = 0; profiles.size() > 1 && device < profiles.size(); ++device) {
    chart.legend.push_back({profiles[device]->label, nth_style(device)});
    if (suits_bars) chart.legend.back().style.shape = Shape::block;
  }
  if (has_limits) chart.legend.push_back({"the hardware's limit", limit_style});
  return draw(chart);
}

}  // namespace

std::vector<Chart> peak_charts(Runs profiles) {
  std::vector<Chart> charts;
  charts.reserve(peak_families.size());
  for (const auto& family : peak_families) charts.push_back(peak_chart(profiles, family));
  return charts;
}

}  // namespace clgauge::page
