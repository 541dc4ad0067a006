#pragma once

#include <string>
#include <vector>

#include "clgauge/formats/recorded_run.hpp"
#include "clgauge/render/html/quantity.hpp"
#include "clgauge/results/run_report.hpp"

namespace clgauge::page {

/// Without "/manual_time".
inline std::string short_name(std::string_view name) {
  return BenchmarkResult{std::string(name), 0, 0, {}}.short_name();
}

/// A benchmark, over all its repetitions.
struct RunRow : Repetition {
  /// The short one.
  std::string name;

  /// Its first rate if it has one, and otherwise its time.
  Quantity quantity() const;
  double figure() const { return figure_at(measurement.median); }
  /// What the figure would be at another time, such as an end of the interval.
  double figure_at(Nanoseconds time) const;
  /// Its name, time and rates, or why it has none.
  std::string tip() const;
};

/// A run of clgauge, or of any other Google Benchmark program.
struct Run {
  /// Without its benchmarks and its report.
  RecordedRun recorded;
  RunReport report;
  std::vector<RunRow> rows{};
  /// Tells it from the page's other runs.
  std::string label{};

  bool is_device_profile() const;
  /// Null unless it has a time.
  const RunRow* timed(std::string_view name) const;
  /// "skipped", "failed" or a status.
  std::string state_of(const RunRow& row) const;
  /// The date and the commit.
  std::string origin() const;
};

/// All but its rows and its label. Throws InputError.
Run parse_run(const std::string& text, const std::string& file);

}  // namespace clgauge::page
