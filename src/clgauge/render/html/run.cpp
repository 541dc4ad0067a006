#include "clgauge/render/html/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "clgauge/compare/student.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/render/text/run_tables.hpp"
#include "clgauge/stats/summary.hpp"

namespace clgauge::page {
namespace {

/// Each takes a pass over the file.
constexpr std::size_t most_counters = 8;

std::optional<stats::Summary> summary_of(const RecordedBenchmark& benchmark) {
  if (const auto& aggregates = benchmark.aggregates) {
    const auto [mean, deviation, repetitions] = *aggregates;
    const auto count = static_cast<double>(repetitions);
    const double radius =
        count > 1 ? student_critical_value(count - 1, 0.05) * deviation / std::sqrt(count) : 0;
    return stats::Summary{mean, std::max(mean - radius, 0.0), mean + radius};
  }
  if (benchmark.values.empty()) return std::nullopt;
  std::vector<double> values;
  values.reserve(benchmark.values.size());
  for (const auto& one : benchmark.values) values.push_back(one.value);
  return stats::summarise(std::move(values));
}

/// The CPU time and the rates come first.
std::vector<std::string> other_figures(const RecordedRun& run) {
  std::vector<std::string> figures;
  for (const auto& figure : run.figures) {
    if (figure != "real_time" && figure != "rms" && !figure.ends_with("_coefficient"))
      figures.push_back(figure);
  }
  std::ranges::stable_partition(
      figures, [](const auto& one) { return one == "cpu_time" || one.ends_with("_per_second"); });
  return figures;
}

Repetition as_one_repetition(const RecordedBenchmark& benchmark) {
  Repetition row;
  const auto summary = summary_of(benchmark);
  if (benchmark.error) {
    row.measurement = Measurement::failure(Status::launch_failed, *benchmark.error);
  } else if (summary) {
    row.measurement.median = Nanoseconds(summary->median);
    row.measurement.low = Nanoseconds(summary->low);
    row.measurement.high = Nanoseconds(summary->high);
  } else {
    row.skipped = benchmark.skipped.value_or("it has no time");
  }
  return row;
}

RunReport foreign_report(const RecordedRun& run, const std::string& text) {
  RunReport report;
  for (const auto& benchmark : run.benchmarks)
    report.benchmarks.push_back({benchmark.name, 0, 0, {as_one_repetition(benchmark)}});
  auto figures = other_figures(run);
  figures.resize(std::min(figures.size(), 1 + most_counters));
  for (const auto& figure : figures) {
    const auto benchmarks = parse_recorded_run(text, run.file, figure).benchmarks;
    for (std::size_t i = 0; i < benchmarks.size(); ++i) {
      auto& row = report.benchmarks.at(i).repetitions.front();
      const auto summary = summary_of(benchmarks[i]);
      if (summary && figure == "cpu_time") row.measurement.host_median = Nanoseconds(summary->median);
      if (summary && figure != "cpu_time") row.counters[figure] = summary->median;
    }
  }
  return report;
}

}  // namespace

Quantity RunRow::quantity() const {
  for (const auto& [counter, unit] : rate_units) {
    if (rate() > 0 && counters.contains(counter)) return as_rate(unit);
  }
  return as_time;
}

double RunRow::figure_at(Nanoseconds time) const {
  if (rate() <= 0) return time.count();
  return time.count() > 0 ? rate() * (measurement.median / time) : rate();
}

std::string RunRow::tip() const {
  if (!has_time()) return joined({name, skipped.value_or(measurement.message)}, "\n");
  return joined({name, time_text(measurement), format_rates(*this), label}, "\n");
}

bool Run::is_device_profile() const {
  const auto is_fp32 = [](const BenchmarkResult& result) { return result.short_name() == "compute/fp32"; };
  return report.profile || (recorded.from_clgauge && std::ranges::any_of(report.benchmarks, is_fp32));
}

const RunRow* Run::timed(std::string_view name) const {
  const auto row = std::ranges::find(rows, name, &RunRow::name);
  return row != rows.end() && row->has_time() ? &*row : nullptr;
}

std::string Run::state_of(const RunRow& row) const {
  return recorded.from_clgauge || row.skipped ? state_word(row) : "failed";
}

std::string Run::origin() const {
  const auto commit =
      fmt::format("commit {:.12}{}", recorded.commit, recorded.commit_dirty ? ", modified" : "");
  return joined({recorded.date, recorded.commit.empty() ? "" : commit}, " · ");
}

Run parse_run(const std::string& text, const std::string& file) {
  auto recorded = parse_recorded_run(text, file, "real_time", RunDetail::whole);
  if (recorded.benchmarks.empty())
    throw InputError(
        file + ": has no benchmarks, so there is nothing to show. Check the --benchmark_filter of the run.");
  auto report = recorded.report ? *std::exchange(recorded.report, {}) : foreign_report(recorded, text);
  recorded.benchmarks = {};
  return {std::move(recorded), std::move(report)};
}

}  // namespace clgauge::page
