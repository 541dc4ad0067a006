#include "clgauge/render/text/run_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "clgauge/render/text/step_table.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/table.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

constexpr auto left_aligned = Table::Align::left;

/// A benchmark, with its name cut before the last slash: "sweep/saxpy" and "local:64".
struct Line {
  explicit Line(const BenchmarkResult& result) : name(result.short_name()), overall(result.overall()) {
    const auto slash = name.rfind('/');
    if (slash == std::string::npos) return;
    series = name.substr(0, slash);
    point = name.substr(slash + 1);
  }

  std::string name;
  std::string series;
  std::string point;
  Repetition overall;
};

/// Lists under keys, in the order in which the keys first came.
template <class Item>
class Groups : public std::vector<std::pair<std::string, std::vector<Item>>> {
 public:
  void add(const std::string& key, Item item) {
    const auto [entry, is_new] = positions_.try_emplace(key, this->size());
    if (is_new) this->push_back({key, {}});
    (*this)[entry->second].second.push_back(std::move(item));
  }

 private:
  std::map<std::string, std::size_t> positions_;
};

std::string verified_word(const Repetition& row) { return row.measurement.verified ? "yes" : "no"; }

std::string remarks_on(const Repetition& row) {
  constexpr std::array shown_in_words{"power_watts",      "energy_joules", "clock_mhz",
                                      "memory_clock_mhz", "roof_share",    "work_share"};
  const auto share = row.counters.find("roof_share");
  const auto sensors = format_sensors(row);
  auto remarks =
      fmt::format("{} {} {} {}", to_string(row.parameters),
                  share == row.counters.end() ? "" : fmt::format("{:.0f}% of its roof,", 100 * share->second),
                  row.label, sensors.empty() ? "" : '(' + sensors + ')');
  for (const auto& [name, value] : row.counters) {
    const bool is_rate = std::ranges::count(rate_units, name, [](const auto& one) { return one.first; }) > 0;
    if (!is_rate && std::ranges::count(shown_in_words, name) == 0)
      remarks += fmt::format(" {}={:.4g}", name, value);
  }
  return joined(split(remarks, " "), " ");
}

std::string time_margin(const Measurement& time) {
  return format_margin(format_time(time.median), time.low / time.median, time.high / time.median);
}

/// A share over a half says little, so the interval's ends are given then.
std::string uncertainty_cell(const Measurement& time) {
  return time.uncertainty() > 0.5 ? time_margin(time) : format_uncertainty(time);
}

std::string plain_table(const std::vector<Line>& lines) {
  Table table({{"benchmark", left_aligned},
               {"time"},
               {""},
               {"min"},
               {"spread"},
               {"host"},
               {"rate"},
               {"local"},
               {"verified"},
               {"", left_aligned}});
  for (const auto& line : lines) {
    const auto& row = line.overall;
    const auto& time = row.measurement;
    if (!row.has_time()) {
      table.add_row({line.name, state_word(row)});
      continue;
    }
    const bool sampled = time.high > time.low;
    table.add_row({line.name, format_time(time.median), uncertainty_cell(time),
                   sampled ? format_time(time.minimum) : "",
                   sampled ? fmt::format("{:.1f}%", 100 * time.spread) : "", format_time(time.host_median),
                   format_rates(row), to_string(row.local), verified_word(row), remarks_on(row)});
  }
  return table.render();
}

std::string sweep_table(const std::string& series, const std::vector<Line>& lines) {
  const auto time_of = [](const Line& line) {
    return line.overall.has_time() ? line.overall.measurement.median : Nanoseconds::max();
  };
  const auto& fastest = *std::ranges::min_element(lines, {}, time_of);
  const auto driver = std::ranges::find(lines, "local:driver", &Line::point);
  const bool has_driver = driver != lines.end() && driver->overall.has_time();
  Table table(
      {{series, left_aligned}, {"time"}, {""}, {"rate"}, {"vs driver"}, {"verified"}, {"", left_aligned}});
  for (const auto& line : lines) {
    const auto& row = line.overall;
    const auto name =
        line.point + (line.point == "local:heuristic" && row.has_time() ? " = " + to_string(row.local) : "");
    if (!row.has_time()) {
      table.add_row({name, state_word(row)});
      continue;
    }
    const auto& best = fastest.overall.measurement;
    const bool tied = row.measurement.low <= best.median || row.measurement.median <= best.high;
    table.add_row({name, format_time(time_of(line)), uncertainty_cell(row.measurement), format_rates(row),
                   has_driver ? fmt::format("{:.2f}x", time_of(*driver) / time_of(line)) : "",
                   verified_word(row),
                   &line == &fastest ? "fastest"
                   : tied            ? "tied"
                                     : ""});
  }
  return table.render();
}

std::string bandwidth_matrix(const std::string& family, const std::vector<Line>& lines) {
  constexpr double rough = 0.05;
  std::vector<Table::Column> columns{{family + ", GB/s", left_aligned}};
  std::map<std::string, std::size_t> column_of;
  Groups<Line> rows;
  for (const auto& line : lines) {
    if (column_of.try_emplace(line.point, columns.size()).second)
      columns.push_back({line.point.substr(line.point.find(':') + 1)});
    rows.add(line.series.substr(family.size() + 1), line);
  }
  Table table(columns);
  bool any_rough = false;
  for (const auto& [name, points] : rows) {
    std::vector<std::string> cells(columns.size());
    cells.front() = name;
    for (const auto& line : points) {
      const auto& row = line.overall;
      const bool is_rough = row.measurement.uncertainty() > rough || row.measurement.samples.size() == 1;
      any_rough = any_rough || is_rough;
      cells[column_of[line.point]] =
          row.has_time() ? (is_rough ? "~" : "") + format_digits(row.counters.at("bytes_per_second") / 1e9)
                         : state_word(row);
    }
    table.add_row(std::move(cells));
  }
  return table.render() +
         fmt::format("Each figure is verified, and within ±5%{}.\n", any_rough ? " unless marked ~" : "");
}

bool has_too_few_samples(const BenchmarkResult& result) {
  std::size_t count = 0;
  for (const auto& repetition : result.repetitions) count += repetition.measurement.samples.size();
  return count > 0 && count < 6;
}

bool suits_a_matrix(const Line& line) {
  const auto& row = line.overall;
  return line.point.starts_with("size:") && line.series.find('/') != std::string::npos && row.label.empty() &&
         (!row.has_time() || (row.measurement.verified && row.counters.size() == 1 &&
                              row.counters.contains("bytes_per_second")));
}

}  // namespace

std::string state_word(const Repetition& row) {
  return row.skipped ? "skipped" : to_string(row.measurement.status);
}

std::string format_rates(const Repetition& row) {
  std::vector<std::string> rates;
  for (const auto& [counter, unit] : rate_units) {
    if (row.counters.contains(counter)) rates.push_back(format_rate(row.counters.at(counter), unit));
  }
  return joined(rates, ", ");
}

std::string format_sensors(const Repetition& row) {
  std::vector<std::string> parts;
  for (const auto& [counter, pattern] : {std::pair("clock_mhz", "{:.0f} MHz"),
                                         {"memory_clock_mhz", "memory {:.0f} MHz"},
                                         {"power_watts", "{:.0f} W"},
                                         {"energy_joules", "{:.3g} J a launch"}}) {
    if (row.counters.contains(counter))
      parts.push_back(fmt::format(fmt::runtime(pattern), row.counters.at(counter)));
  }
  return joined(parts, ", ");
}

std::string format_uncertainty(const Measurement& measurement) {
  return measurement.high > measurement.low || measurement.samples.size() > 1
             ? fmt::format("±{:.1f}%", 100 * measurement.uncertainty())
             : "";
}

std::string format_margin(const Repetition& row) {
  const auto& time = row.measurement;
  if (format_uncertainty(time).empty()) return "";
  if (row.rate() == 0) return time_margin(time);
  return format_margin(format_rates(row), time.median / time.high, time.median / time.low);
}

std::string run_as_tables(const RunReport& report) {
  std::vector<Line> plain;
  Groups<Line> matrices;
  Groups<Line> sweeps;
  for (const auto& result : report.benchmarks) {
    const Line line(result);
    if (line.point.starts_with("local:")) {
      sweeps.add(line.series, line);
    } else if (suits_a_matrix(line)) {
      matrices.add(line.series.substr(0, line.series.find('/')), line);
    } else {
      plain.push_back(line);
    }
  }
  std::vector<std::string> tables;
  constexpr std::size_t fewest_in_a_matrix = 6;
  for (const auto& [family, lines] : matrices) {
    if (lines.size() >= fewest_in_a_matrix) {
      tables.push_back(bandwidth_matrix(family, lines));
    } else {
      plain.insert(plain.end(), lines.begin(), lines.end());
    }
  }
  for (const auto& [series, lines] : sweeps) tables.push_back(sweep_table(series, lines));
  if (!plain.empty()) tables.insert(tables.begin(), plain_table(plain));
  for (const auto& line : plain) {
    if (line.overall.has_time() && !line.overall.steps.empty())
      tables.push_back(step_table("steps of " + line.name, line.overall.steps));
  }
  return joined(tables, "\n");
}

std::vector<std::string> run_notices(const RunReport& report) {
  Groups<std::string> warnings;
  Groups<std::string> skips;
  Groups<std::string> errors;
  for (const auto& result : report.benchmarks) {
    const auto row = result.overall();
    const auto name = printable(result.short_name());
    for (const auto& warning : row.measurement.warnings) warnings.add(warning, name);
    if (has_too_few_samples(result))
      warnings.add("too few samples for a 95% interval, so it is their range. Raise --max-time.", name);
    if (row.skipped) skips.add(*row.skipped, name);
    if (!row.measurement.ok()) errors.add(state_word(row) + ": " + row.measurement.message, name);
  }
  std::vector<std::string> notices;
  for (const auto& [kind, groups] :
       {std::pair("skipped", &skips), std::pair("warning", &warnings), std::pair("error", &errors)}) {
    for (const auto& [cause, names] : *groups) {
      const auto others = names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "";
      notices.push_back(fmt::format("{}: {}{}: {}", kind, names.front(), others, cause));
    }
  }
  return notices;
}

}  // namespace clgauge
