#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "clgauge/render/html/bar_chart.hpp"
#include "clgauge/render/html/plot.hpp"
#include "clgauge/render/html/sections.hpp"
#include "clgauge/render/text/comparison_text.hpp"

namespace clgauge::page {
namespace {

constexpr std::size_t most_change_rows = 40;

Style verdict_style(Verdict verdict) {
  if (verdict == Verdict::slower) return {"bad", Shape::triangle};
  if (verdict == Verdict::failed) return failure_style;
  if (verdict == Verdict::faster || verdict == Verdict::fixed) return {"good", Shape::wedge};
  return verdict == Verdict::inconclusive ? Style{"c3", Shape::diamond} : Style{"muted", Shape::circle};
}

Quantity compared_quantity(const Criteria& criteria) {
  return is_time_figure(criteria.figure) ? as_time : as_number;
}

std::string figure_name(const Criteria& criteria) {
  return criteria.figure == "real_time" ? "time" : criteria.figure;
}

std::string change_tip(const ComparedRow& row, const Criteria& criteria) {
  const auto side = [&](const std::optional<ComparedSide>& one) {
    if (one && one->tally != Tally::none) return format_side(one, criteria);
    return one ? compared_quantity(criteria).text(one->value) : "none";
  };
  return joined({row.name, joined({to_string(row.verdict), format_change(row.change)}, ": "),
                 row.interval ? "interval " + format_interval(row.interval) : "",
                 fmt::format("{} → {}", side(row.base), side(row.next)), row_remarks(row, 200)},
                "\n");
}

/// Percentages while the changes are small. Beyond, ratios on a log scale, on which half and twice are
/// equally far.
class ChangeScale {
 public:
  ChangeScale(std::span<const ComparedRow> rows, const Criteria& criteria) {
    double reach = 0;
    for (const auto& row : rows)
      reach = std::max({reach, std::abs(log_of(row.change.value_or(0))), log_of(row.threshold)});
    in_ratios_ = reach > std::numbers::ln2;
    plan = in_ratios_ ? AxisPlan{"new " + figure_name(criteria) + " over base", as_ratio, Spacing::decades}
                      : AxisPlan{"change in " + figure_name(criteria), as_change, Spacing::linear};
    // An interval from few runs may be vast, and would leave no room for the rest.
    const auto cover = [&](double change) {
      plan.covers.push_back(at(std::expm1(std::clamp(log_of(change), -1.6 * reach, 1.6 * reach))));
    };
    for (const auto& row : rows) {
      cover(1.3 * row.threshold);
      cover(1 / (1 + 1.3 * row.threshold) - 1);
      if (row.interval) cover(row.interval->low);
      if (row.interval) cover(row.interval->high);
    }
  }

  double at(double change) const { return in_ratios_ ? std::exp(log_of(change)) : change; }
  std::pair<double, double> within(double threshold) const {
    return {at(1 / (1 + threshold) - 1), at(threshold)};
  }

  AxisPlan plan{""};

 private:
  static double log_of(double change) { return std::log1p(std::max(change, -1 + 1e-13)); }

  bool in_ratios_ = false;
};

Chart changes_chart(const Comparison& comparison, const std::string& subject) {
  const auto& all = comparison.rows;
  auto rows = all;
  // Many inconclusive rows must not crowd out the faster ones.
  std::ranges::stable_partition(rows, [](const ComparedRow& row) {
    return (is_judgement(row.verdict) && row.verdict != Verdict::same) || !row.differs.empty();
  });
  rows.resize(std::min(rows.size(), most_change_rows));
  std::ranges::stable_sort(rows, {}, [&](const ComparedRow& row) {
    const int group = row.verdict == Verdict::failed   ? 0
                      : row.verdict == Verdict::slower ? 1
                      : row.change                     ? 2
                                                       : 3;
    return std::pair(group, row.change.value_or(0) * (comparison.criteria.higher_is_better ? 1 : -1));
  });
  const ChangeScale scale(rows, comparison.criteria);
  BarChart chart{{"Changes, worst first", subject}, scale.plan, Width::full};
  chart.origin = scale.at(0);
  for (const auto verdict : {Verdict::slower, Verdict::inconclusive, Verdict::same, Verdict::faster}) {
    if (std::ranges::any_of(rows, [&](const auto& row) { return row.verdict == verdict && row.change; }))
      chart.legend.push_back({to_string(verdict), verdict_style(verdict)});
  }
  chart.legend.push_back({"within the threshold", {"band", Shape::block}});
  for (const auto& row : rows) {
    Bar bar{{}, to_string(row.verdict), change_tip(row, comparison.criteria), verdict_style(row.verdict)};
    if (row.change) bar.value = scale.at(*row.change);
    if (row.change) bar.text = format_change(row.change);
    bar.text = joined({bar.text, row_marks(row)}, ", ");
    if (row.interval)
      std::tie(bar.low, bar.high) = std::pair(scale.at(row.interval->low), scale.at(row.interval->high));
    chart.rows.push_back({row.name, {bar}, scale.within(row.threshold)});
  }
  chart.heading.caption = joined(
      {fmt::format("The confidence is {:g}%. An arrow marks an interval that runs off the axis.",
                   100 * comparison.criteria.confidence),
       all.size() > rows.size() ? fmt::format("These are {} of the table's {} rows.", rows.size(), all.size())
                                : ""},
      " ");
  return draw(chart);
}

Chart all_changes_chart(const Comparison& comparison, const std::string& subject) {
  if (comparison.rows.size() <= most_change_rows) return {};
  const ChangeScale scale(comparison.rows, comparison.criteria);
  Plot plot{{"All changes", subject},
            {"base " + figure_name(comparison.criteria), compared_quantity(comparison.criteria)},
            scale.plan,
            Width::full};
  std::map<Verdict, std::vector<Mark>, std::greater<>> marks;
  for (const auto& row : comparison.rows) {
    if (row.change && row.base && row.base->tally == Tally::none)
      marks[row.verdict].push_back(
          {row.base->value, scale.at(*row.change), change_tip(row, comparison.criteria)});
  }
  for (auto& [verdict, list] : marks) {
    plot.series.push_back({to_string(verdict),
                           verdict == Verdict::same ? Style{"c6", Shape::speck} : verdict_style(verdict),
                           std::move(list)});
  }
  if (const auto threshold = comparison.criteria.threshold) {
    plot.levels = {{"threshold", scale.within(*threshold).second}, {"", scale.within(*threshold).first}};
  }
  plot.y.covers.clear();
  return draw(plot);
}

DataTable changes_table(const Comparison& comparison) {
  using enum DataTable::Holds;
  DataTable table{"Benchmarks",
                  {{"Benchmark", name},
                   {"Verdict", word},
                   {"Base"},
                   {"New"},
                   {"Change"},
                   {"Interval"},
                   {"Threshold"},
                   {"Note", prose}}};
  const auto side = [&](const std::optional<ComparedSide>& one) {
    return one ? compared_quantity(comparison.criteria).cell(one->value) : Cell();
  };
  for (const auto& row : comparison.rows) {
    table.rows.push_back(
        {{row.name},
         {to_string(row.verdict), static_cast<double>(row.verdict), verdict_style(row.verdict).colour},
         side(row.base),
         side(row.next),
         {format_change(row.change), row.change},
         row.interval ? Cell{format_interval(row.interval), row.interval->low} : Cell(),
         {fmt::format("{:g}%", 100 * row.threshold), row.threshold},
         {row_remarks(row)}});
  }
  return table;
}

std::vector<Tile> verdict_tiles(const Comparison& comparison) {
  std::vector<Tile> tiles;
  for (int index = 0; index <= static_cast<int>(Verdict::same); ++index) {
    const auto verdict = static_cast<Verdict>(index);
    if (const auto count = comparison.count(verdict); count > 0)
      tiles.push_back({to_string(verdict), std::to_string(count), "",
                       verdict == Verdict::same ? "" : verdict_style(verdict).colour});
  }
  const auto add_mark = [&](const char* label, const auto& has_it) {
    if (const auto count = std::ranges::count_if(comparison.rows, has_it); count > 0)
      tiles.push_back({label, std::to_string(count), "", verdict_style(Verdict::inconclusive).colour});
  };
  add_mark("unverified", &ComparedRow::unverified);
  add_mark("differs", [](const ComparedRow& row) { return !row.differs.empty(); });
  if (const auto mean = comparison.mean_change()) tiles.push_back({"geometric mean", format_change(mean)});
  return tiles;
}

}  // namespace

DataTable shifts_table(const std::vector<LevelShift>& shifts) {
  using enum DataTable::Holds;
  DataTable table{"Shifts of level",
                  {{"Benchmark", name}, {"Shift"}, {"From run", prose}, {"Date", word}, {"Commit", word}}};
  for (const auto& shift : shifts)
    table.rows.push_back({{shift.name},
                          as_change.cell(shift.change),
                          {shift.file},
                          {shift.date},
                          {shift.commit.substr(0, 12)}});
  return table;
}

Section comparison_section(Comparison comparison, const std::string& file) {
  auto& rows = comparison.rows;
  for (auto& row : rows) row.name = short_name(row.name);
  if (!rows.empty() &&
      std::ranges::count(rows, rows.front().threshold, &ComparedRow::threshold) == std::ssize(rows))
    comparison.criteria.threshold = rows.front().threshold;
  const auto subject = fmt::format("{} → {}", comparison.base_label, comparison.next_label);
  Section section{
      comparison.interrupted ? "Comparison: interrupted"
      : comparison.passed()  ? "Comparison: passed"
                             : "Comparison: failed",
      joined({subject, comparison.criteria.higher_is_better ? "higher is better" : "", file}, " · "),
      verdict_tiles(comparison)};
  if (!comparison.estimated_for.empty()) section.notices.push_back(estimate_notice(comparison));
  if (comparison.unjudged() > 0) section.notices.push_back(unjudged_share(comparison));
  for (const auto& warning : comparison.warnings) section.notices.push_back("warning: " + warning);
  section.add(changes_chart(comparison, subject));
  section.add(all_changes_chart(comparison, subject));
  section.tables = {changes_table(comparison), shifts_table(comparison.shifts)};
  return section;
}

}  // namespace clgauge::page
