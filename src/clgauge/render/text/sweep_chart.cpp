#include "clgauge/render/text/sweep_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "clgauge/render/text/run_tables.hpp"
#include "clgauge/text/table.hpp"

namespace clgauge {
namespace {

struct SweptSize {
  /// "64", "driver"
  std::string name;
  Repetition row;

  double rate() const { return row.has_time() ? row.rate() : 0; }
};

std::string choices_table(const std::string& series, const SweptSize& best,
                          const std::vector<SweptSize>& rules) {
  Table table({{series, flush_left}, {"local"}, {""}, {"", flush_left}, {"of best"}});
  const auto add = [&](const std::string& title, const Repetition& row) {
    if (!row.has_time()) return table.add_row({"  " + title, "", state_word(row)});
    table.add_row({"  " + title, row.local.empty() ? "" : to_string(row.local), format_rates(row),
                   format_margin(row), fmt::format("{:.0f}%", 100 * row.rate() / best.rate())});
  };
  add("best", best.row);
  for (const auto& [name, row] : rules) add(name, row);
  return table.render();
}

std::string bars_of(const std::vector<SweptSize>& sizes, double highest) {
  constexpr long height = 3;
  constexpr std::array eighths{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string text;
  for (long level = height - 1; level >= -1; --level) {
    std::string line = " ";
    for (const auto& size : sizes) {
      const auto filled = std::lround(std::ceil(8 * height * size.rate() / highest)) - 8 * level;
      const auto* const block = eighths.at(static_cast<std::size_t>(std::clamp(filled, 0L, 8L)));
      line += fmt::format(" {:^{}}", level < 0 ? size.name : fmt::format("{0}{0}{0}", block),
                          std::max<std::size_t>(size.name.size(), 3));
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace

std::string sweep_chart(const RunReport& report, const std::string& series) {
  const auto prefix = series + "/local:";
  std::vector<SweptSize> sizes;
  std::vector<SweptSize> rules;
  for (const auto& result : report.benchmarks) {
    if (!result.name.starts_with(prefix)) continue;
    const auto name = result.short_name().substr(prefix.size());
    (name == "driver" || name == "heuristic" ? rules : sizes).push_back({name, result.overall()});
  }
  const auto highest = std::ranges::max_element(sizes, {}, &SweptSize::rate);
  if (highest == sizes.end() || highest->rate() == 0) return "";
  auto best = *highest;
  for (const auto& rule : rules) {
    if (rule.rate() > best.rate()) best = rule;
  }
  return choices_table(series, best, rules) + bars_of(sizes, highest->rate());
}

}  // namespace clgauge
