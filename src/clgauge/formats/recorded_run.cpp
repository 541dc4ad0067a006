#include "clgauge/formats/recorded_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory_resource>
#include <unordered_set>

#include "clgauge/formats/recorded_rows.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

/// Before 1.5, only a suffix marks an aggregate. A benchmark that is itself called "BM_mean" has no twin
/// called "BM_stddev".
void name_old_aggregates(std::vector<RecordedRow>& rows) {
  static constexpr std::array<std::string_view, 6> statistics{"mean", "median", "stddev", "cv", "min", "max"};
  std::unordered_set<std::string_view> names;
  for (const auto& row : rows) {
    if (row.run_type.empty()) names.insert(row.name);
  }
  for (auto& row : rows) {
    const auto underscore = row.name.rfind('_');
    if (row.run_type == "iteration" || !row.run_name.empty() || underscore == std::string::npos) continue;
    const auto stem = row.name.substr(0, underscore);
    const auto suffix = row.name.substr(underscore + 1);
    const bool is_statistic = std::ranges::count(statistics, suffix) > 0 && names.contains(stem + "_mean") &&
                              names.contains(stem + "_stddev");
    if (row.run_type.empty() && !is_statistic) continue;
    row.run_name = stem;
    row.aggregate_name = suffix;
  }
}

std::size_t repetitions_behind(const RecordedRow& aggregate) {
  // 1.5.0 leaves "repetitions" at 0 and counts them in "iterations"; 1.4 has them only in some names.
  double count = aggregate.repetitions > 1 ? aggregate.repetitions : aggregate.iterations;
  if (aggregate.run_type.empty()) {
    count = 1;
    for (const auto& part : split(aggregate.run_name, "/")) {
      if (part.starts_with("repeats:")) count = parse_number(part.substr(8)).value_or(1);
    }
  }
  return count >= 1 && count < 1e9 ? static_cast<std::size_t>(count) : 1;
}

class RowGrouper {
 public:
  RowGrouper(RecordedRows scanned, const std::string& figure)
      : scanned_(std::move(scanned)), figure_(figure), is_time_(is_time_figure(figure)) {}

  RecordedRun group() && {
    name_old_aggregates(scanned_.rows);
    positions_.reserve(scanned_.rows.size());
    for (const auto& row : scanned_.rows) {
      if (row.name.empty()) refuse(row, "has no \"name\"");
      if (row.has_complexity && !row.has_time) continue;
      if (row.aggregate_name != "BigO" && row.aggregate_name != "RMS") add(row);
    }
    for (auto& benchmark : scanned_.run.benchmarks) finish(benchmark);
    return std::move(scanned_.run);
  }

 private:
  [[noreturn]] void refuse(const RecordedRow& row, const std::string& cause) const {
    throw RunFileError(scanned_.run.file,
                       fmt::format("benchmarks[{}] {}", &row - scanned_.rows.data(), printable(cause)),
                       "Give the file as the benchmark program wrote it.");
  }

  double nanoseconds_per_unit(const RecordedRow& row) const {
    static constexpr std::array<std::pair<std::string_view, double>, 4> units{
        {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}}};
    for (const auto& [unit, nanoseconds] : units) {
      if (row.time_unit == unit) return nanoseconds;
    }
    refuse(row, fmt::format("({}) has the time_unit '{}', not ns, us, ms or s", row.name, row.time_unit));
  }

  /// Two benchmarks that were registered under one name become "name" and "name#2".
  RecordedBenchmark& benchmark_of(const RecordedRow& row) {
    const auto& name = row.aggregate_name.empty() || row.run_name.empty() ? row.name : row.run_name;
    auto& benchmarks = scanned_.run.benchmarks;
    auto& twins = positions_[name];
    // In early versions no index tells them apart, but the count of repetitions starts again.
    const auto unindexed =
        static_cast<double>(twins.size()) -
        (twins.empty() || (row.repetition_index == 0 && row.aggregate_name.empty()) ? 0 : 1);
    const auto [entry, is_new] = twins.try_emplace(
        {row.family_index >= 0 ? row.family_index : unindexed, std::fmax(row.index_in_family, 0)},
        benchmarks.size());
    if (is_new) benchmarks.push_back({twins.size() == 1 ? name : fmt::format("{}#{}", name, twins.size())});
    return benchmarks[entry->second];
  }

  void add(const RecordedRow& row) {
    auto& benchmark = benchmark_of(row);
    // Before 1.8 there is no skipping, and our fixtures say it with an error.
    if (row.skipped || (row.failed && row.message.starts_with("skipped: "))) {
      benchmark.skipped = row.message;
    } else if (row.failed) {
      if (!benchmark.error) benchmark.error = row.message;
      if (row.aggregate_name.empty()) ++benchmark.failures;
    } else if (row.value_is_text) {
      refuse(row, fmt::format("({}) has text in quotes for its \"{}\", not a number", row.name, figure_));
    } else if (row.value) {
      add_value(benchmark, row, *row.value * (is_time_ ? nanoseconds_per_unit(row) : 1));
    } else if (!row.has_time) {
      refuse(row, fmt::format("({}) has no \"real_time\"", row.name));
    }
  }

  void add_value(RecordedBenchmark& benchmark, const RecordedRow& row, double value) const {
    if (row.verified && (row.aggregate_name.empty() || row.aggregate_name == "mean"))
      benchmark.verified = *row.verified && benchmark.verified.value_or(true);
    if (row.aggregate_name.empty()) {
      benchmark.values.push_back(own_repetition_of(row));
      benchmark.values.back().value = value;
    } else if (row.aggregate_name == "mean" || row.aggregate_name == "stddev") {
      if (!benchmark.aggregates) benchmark.aggregates = {.mean = NAN};
      (row.aggregate_name == "mean" ? benchmark.aggregates->mean : benchmark.aggregates->deviation) = value;
      if (row.aggregate_name == "stddev" && std::isfinite(value))
        benchmark.aggregates->count = repetitions_behind(row);
    }
  }

  RecordedBenchmark::Value own_repetition_of(const RecordedRow& row) const {
    const auto own = scanned_.own_repetitions.find(row.name);
    const bool is_listed = own != scanned_.own_repetitions.end() && row.repetition_index >= 0 &&
                           row.repetition_index < static_cast<double>(own->second.size());
    return is_listed ? own->second[static_cast<std::size_t>(row.repetition_index)]
                     : RecordedBenchmark::Value();
  }

  void finish(RecordedBenchmark& benchmark) const {
    const auto own = scanned_.own_repetitions.find(benchmark.name);
    if (benchmark.values.empty() && benchmark.aggregates && own != scanned_.own_repetitions.end()) {
      std::ranges::copy_if(own->second, std::back_inserter(benchmark.values),
                           [](const auto& one) { return std::isfinite(one.value); });
    }
    if (!benchmark.values.empty()) benchmark.aggregates.reset();
    const auto is_unusable = [&](double value) { return !std::isfinite(value) || (is_time_ && value < 0); };
    auto unusable = std::erase_if(benchmark.values, [&](const auto& one) { return is_unusable(one.value); });
    if (benchmark.aggregates && is_unusable(benchmark.aggregates->mean)) {
      benchmark.aggregates.reset();
      ++unusable;
    }
    if (unusable == 0 || !is_time_) return;
    benchmark.failures += unusable;
    if (!benchmark.error) benchmark.error = "its time is negative or no number";
  }

  RecordedRows scanned_;
  std::string_view figure_;
  bool is_time_;
  /// Freeing a large suite's nodes one by one would take longer than making them.
  std::pmr::monotonic_buffer_resource nodes_;
  std::pmr::unordered_map<std::string_view, std::pmr::map<std::pair<double, double>, std::size_t>> positions_{
      &nodes_};
};

}  // namespace

RecordedRun parse_recorded_run(std::string_view text, const std::string& file, const std::string& figure,
                               RunDetail detail) {
  return RowGrouper(scan_recorded_rows(text, file, figure, detail), figure).group();
}

RunReport read_own_report(const std::filesystem::path& file) {
  std::string cause = "it has no \"clgauge\"";
  try {
    auto run = parse_recorded_run(read_text(file, 64U << 20U), file.string(), "real_time", RunDetail::whole);
    if (run.report) return std::move(*run.report);
  } catch (const RunFileError& error) {
    cause = error.cause;
  }
  throw InputError(fmt::format("{}: is not a report of clgauge run ({}). Write one with: clgauge --out FILE",
                               file.string(), cause));
}

Roofs read_roofs(const std::filesystem::path& file) {
  Roofs roofs(read_own_report(file));
  if (roofs.fp32 > 0 && roofs.bytes_per_second > 0) return roofs;
  throw InputError(
      fmt::format("{}: has no result for {}, so it gives no roofline. Write one with: clgauge --out FILE",
                  file.string(), roofs.fp32 > 0 ? "memory/read or another stream" : "compute/fp32"));
}

}  // namespace clgauge
