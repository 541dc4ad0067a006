#include "clgauge/render/text/comparison_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clgauge/results/run_report.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

/// "1 slower, 12 same"
std::string counts_of_verdicts(const Comparison& comparison, bool with_judgements) {
  std::vector<std::string> counts;
  for (int index = 0; index <= static_cast<int>(Verdict::same); ++index) {
    const auto verdict = static_cast<Verdict>(index);
    if (is_judgement(verdict) && !with_judgements) continue;
    if (const auto count = comparison.count(verdict); count > 0)
      counts.push_back(fmt::format("{} {}", count, to_string(verdict)));
  }
  return joined(counts, ", ");
}

}  // namespace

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
  if (side->tally == Tally::calls) return fmt::format("{:.0f}", side->value);
  if (side->tally == Tally::bytes) return format_bytes(static_cast<std::uint64_t>(std::llround(side->value)));
  const bool is_time = is_time_figure(criteria.figure);
  // Fixed decimals would show a small value as 0.
  if (std::abs(side->value) < 0.1) return fmt::format("{:.4g}{}", side->value, is_time ? " ns" : "");
  return is_time ? format_time(std::chrono::duration<double, std::nano>(side->value))
                 : trim(format_rate(side->value, ""));
}

std::string row_marks(const ComparedRow& row) {
  return joined({row.unverified ? "unverified" : "", row.differs.empty() ? "" : "differs"}, ", ");
}

std::string row_remarks(const ComparedRow& row, std::size_t longest) {
  const auto start_of_remark = [&](const std::string& remark) {
    return remark.size() <= longest ? remark : fmt::format("{:.{}}", remark, longest);
  };
  std::string text = row.unverified ? "unverified" : "";
  const auto add = [&](const std::string& remark) { text.append(text.empty() ? "" : "; ").append(remark); };
  if (!row.differs.empty()) add("differs: " + start_of_remark(row.differs));
  if (!row.note.empty()) add(start_of_remark(row.note));
  if (row.detectable && row.verdict == Verdict::inconclusive)
    add("the smallest change it could have shown is " + format_change(row.detectable));
  return text;
}

std::string verdict_tally(const Comparison& comparison) {
  const auto unverified = std::ranges::count_if(comparison.rows, &ComparedRow::unverified);
  const auto differ = std::ranges::count_if(comparison.rows, [](auto& row) { return !row.differs.empty(); });
  const auto marks =
      joined({unverified > 0 ? fmt::format("{} unverified", unverified) : "",
              differ > 0 ? format_count(static_cast<std::size_t>(differ), "differs", "differ") : ""},
             ", ");
  return joined({counts_of_verdicts(comparison, true), marks}, "; ") +
         (comparison.interrupted ? " (interrupted)" : "");
}

std::string unjudged_share(const Comparison& comparison) {
  const auto all = comparison.rows.size();
  const auto unjudged = comparison.unjudged();
  const std::string ending =
      comparison.interrupted ? " The measuring was interrupted, so this is no pass." : "";
  if (unjudged == 0) return fmt::format("0 of {} went unjudged.{}", format_count(all, "benchmark"), ending);
  // Rounded up, so that a few in many are not 0%, and 100% only if it is all.
  const auto percent = unjudged == all ? 100 : std::min<std::size_t>((100 * unjudged + all - 1) / all, 99);
  return fmt::format("{} of {} ({}%) went unjudged: {}.{}", unjudged, format_count(all, "benchmark"), percent,
                     counts_of_verdicts(comparison, false), ending);
}

std::string estimate_notice(const Comparison& comparison) {
  if (comparison.estimated_for.empty()) return {};
  return fmt::format("These times are estimates for {}, from a simulation.", comparison.estimated_for);
}

std::string comparison_terms(const Comparison& comparison) {
  const auto& criteria = comparison.criteria;
  auto text = estimate_notice(comparison);
  if (!text.empty()) text += ' ';
  if (const auto mean = comparison.mean_change()) {
    const auto rows =
        std::ranges::count_if(comparison.rows, [](const auto& row) { return row.change.has_value(); });
    text += fmt::format("Geometric mean of {}: {}. ", format_count(static_cast<std::size_t>(rows), "change"),
                        format_change(mean));
  }
  if (criteria.figure != "real_time") {
    text += fmt::format("Compared: {}, where {} is better. ", criteria.figure,
                        criteria.higher_is_better ? "higher" : "lower");
  }
  return text + fmt::format("Threshold {:g}%{}; confidence {:g}%.",
                            100 * criteria.threshold.value_or(default_threshold),
                            criteria.rules.empty() ? "" : ", or as set by name", 100 * criteria.confidence);
}

}  // namespace clgauge
