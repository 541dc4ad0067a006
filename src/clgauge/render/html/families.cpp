#include "clgauge/render/html/families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge::page {
namespace {

constexpr std::size_t fewest_in_a_line = 3;

struct Member {
  const RunRow* row;
  /// Of the name, from the first that is an argument on.
  std::vector<std::string> arguments;
  /// What tells one instance of a template from another: "<float>".
  std::string variant;
};

struct Family {
  std::string name;
  std::vector<Member> members{};
};

std::vector<Family> families_of(const std::vector<const RunRow*>& rows) {
  std::vector<Family> families;
  std::map<std::string, std::size_t> positions;
  for (const auto* const row : rows) {
    const auto parts = split(row->name, "/");
    const auto first =
        std::ranges::find_if(parts, [](const auto& part) { return argument_in(part).has_value(); });
    if (first == parts.end() || first == parts.begin() || !row->has_time()) continue;
    const auto stem = joined({parts.begin(), first}, "/");
    const auto bracket = std::min(stem.find('<', 1), stem.size());
    const auto [entry, is_new] = positions.try_emplace(stem.substr(0, bracket), families.size());
    if (is_new) families.push_back({entry->first});
    families[entry->second].members.push_back({row, {first, parts.end()}, stem.substr(bracket)});
  }
  return families;
}

/// Its position, and the number of its values.
std::pair<std::size_t, std::size_t> most_varied_argument(const Family& family) {
  std::vector<std::set<double>> values;
  for (const auto& member : family.members) {
    values.resize(std::max(values.size(), member.arguments.size()));
    for (std::size_t i = 0; i < member.arguments.size(); ++i) {
      if (const auto argument = argument_in(member.arguments[i])) values[i].insert(argument->value);
    }
  }
  const auto most = std::ranges::max_element(values, {}, [](const auto& one) { return one.size(); });
  return {most - values.begin(), most->size()};
}

Plot family_plot(const Family& family, const std::string& subject) {
  const auto [varied, value_count] = most_varied_argument(family);
  const auto quantity = family.members.front().row->quantity();
  const bool by_rate = !quantity.unit.empty() && std::ranges::all_of(family.members, [&](const Member& one) {
    return one.row->quantity().unit == quantity.unit;
  });
  Plot plot{{family.name, subject}, {"argument"}, {by_rate ? "rate" : "time", by_rate ? quantity : as_time}};
  std::map<std::string, std::size_t> positions;
  for (auto [row, arguments, variant] : family.members) {
    const auto argument = varied < arguments.size() ? argument_in(arguments[varied]) : std::nullopt;
    if (!argument) continue;
    if (!argument->key.empty()) plot.x = {argument->key, argument->is_bytes ? as_bytes : as_number};
    arguments[varied] = "*";
    // The others may only follow it, as the sides of a square matrix do.
    if (arguments.size() == 1 || value_count == family.members.size()) arguments.clear();
    const auto [entry, is_new] =
        positions.try_emplace(joined({variant, joined(arguments, "/")}, "/"), plot.series.size());
    if (is_new) plot.series.push_back({entry->first, {}});
    const auto& time = row->measurement;
    plot.series[entry->second].marks.push_back(by_rate
                                                   ? figure_mark(argument->value, *row)
                                                   : Mark{argument->value, time.median.count(), row->tip(),
                                                          "", time.low.count(), time.high.count()});
  }
  std::erase_if(plot.series, [](const Series& series) { return series.marks.size() < fewest_in_a_line; });
  if (plot.series.size() > distinct_styles) {
    plot.heading.caption = fmt::format("The first {} of {} series. Choose others with --filter.",
                                       distinct_styles, plot.series.size());
    plot.series.resize(distinct_styles);
  }
  for (std::size_t i = 0; i < plot.series.size(); ++i) {
    auto& [name, style, marks] = plot.series[i];
    std::ranges::stable_sort(marks, {}, &Mark::x);
    style = nth_style(i, Stroke::solid);
    if (plot.series.size() == 1 && !name.starts_with('<')) name.clear();
    // Arguments that double are spread evenly by octaves, and those that count up are not.
    const double first = marks.front().x;
    const double last = marks.back().x;
    if (last >= 4 * first && marks[(marks.size() - 1) / 2].x < first + 0.35 * (last - first))
      plot.x.spacing = Spacing::octaves;
  }
  if (plot.x.spacing != Spacing::octaves) plot.x.spacing = Spacing::linear;
  return plot;
}

}  // namespace

std::optional<NamedArgument> argument_in(std::string_view part) {
  const auto colon = part.rfind(':');
  const auto key = colon == std::string_view::npos ? "" : part.substr(0, colon);
  auto number = part.substr(colon + 1);
  double unit = 1;
  for (const auto& [suffix, bytes] : {std::pair("KiB", 0x1p10), {"MiB", 0x1p20}, {"GiB", 0x1p30}}) {
    if (number.ends_with(suffix)) unit = bytes;
  }
  const auto value = parse_number(number.substr(0, number.size() - (unit > 1 ? 3 : 0)));
  if (!value) return std::nullopt;
  return NamedArgument{std::string(key), *value * unit, unit > 1};
}

Mark figure_mark(double x, const RunRow& row) {
  const auto [low, high] =
      std::minmax({row.figure_at(row.measurement.low), row.figure_at(row.measurement.high)});
  return {x, row.figure(), row.tip(), "", low, high};
}

std::vector<Plot> family_plots(const std::vector<const RunRow*>& rows, const std::string& subject) {
  std::vector<Plot> plots;
  for (const auto& family : families_of(rows)) {
    if (auto plot = family_plot(family, subject); !plot.series.empty()) plots.push_back(std::move(plot));
  }
  return plots;
}

}  // namespace clgauge::page
