#include "clgauge/render/text/comparison_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clgauge/results/run_report.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {

std::string format_change(std::optional<double> change) {
  if (!change) return {};
  if (*change >= 9) return fmt::format("{:.3g}x", *change + 1);
  return fmt::format("{:+.{}f}%", 100 * *change, std::abs(*change) < 0.09995 ? 2 : 1);
}

std::string format_interval(const std::optional<ChangeInterval>& interval) {
  return interval ? format_change(interval->low) + " to " + format_change(interval->high) : "";
}

std::string format_side(const std::optional<ComparedSide>& side, const Criteria& criteria) {
  if (!side) return {};
  const bool is_time = is_time_figure(criteria.figure);
  // Fixed decimals would show a small value as 0.
  if (std::abs(side->value) < 0.1) return fmt::format("{:.4g}{}", side->value, is_time ? " ns" : "");
  return is_time ? format_time(std::chrono::duration<double, std::nano>(side->value))
                 : trim(format_rate(side->value, ""));
}

std::string verdict_tally(const Comparison& comparison) {
  std::vector<std::string> counts;
  for (int index = 0; index <= static_cast<int>(Verdict::same); ++index) {
    const auto verdict = static_cast<Verdict>(index);
    if (const auto count = comparison.count(verdict); count > 0)
      counts.push_back(fmt::format("{} {}", count, to_string(verdict)));
  }
  return fmt::format("{}{}", fmt::join(counts, ", "), comparison.interrupted ? " (interrupted)" : "");
}

std::string comparison_terms(const Comparison& comparison) {
  const auto& criteria = comparison.criteria;
  std::string text;
  if (const auto mean = comparison.mean_change()) {
    const auto rows =
        std::ranges::count_if(comparison.rows, [](const auto& row) { return row.change.has_value(); });
    text = fmt::format("Geometric mean of {}: {}. ", format_count(static_cast<std::size_t>(rows), "change"),
                       format_change(mean));
  }
  if (criteria.figure != "real_time") {
    text += fmt::format("Compared: {}, where {} is better. ", criteria.figure,
                        criteria.higher_is_better ? "higher" : "lower");
  }
  return text + fmt::format("Threshold {:g}%{}; the intervals hold together with {:g}% confidence.",
                            100 * criteria.threshold.value_or(default_threshold),
                            criteria.rules.empty() ? "" : ", or as set by name", 100 * criteria.confidence);
}

}  // namespace clgauge
