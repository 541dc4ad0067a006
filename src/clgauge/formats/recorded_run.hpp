#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clgauge/core/error.hpp"
#include "clgauge/device/device_identity.hpp"
#include "clgauge/results/comparison.hpp"
#include "clgauge/results/roofline.hpp"

// The reader of run files: ours, and any Google Benchmark JSON from 1.4 on.

namespace clgauge {

struct RecordedBenchmark {
  struct Value {
    double value = 0;
    std::size_t process = 0;
    /// From clgauge's files: the time by the host's clock, and whether the row's time is that one.
    double host_ns = 0;
    bool is_by_host = false;
    /// From clgauge's files too: the number of samples whose median this is, and their interquartile range
    /// over it. The range is 0 where it is not known, or the figure is another.
    double samples = 0;
    double sample_spread = 0;
  };
  struct Aggregates {
    double mean = 0;
    double deviation = 0;
    /// 1 where the file does not say.
    std::size_t count = 1;
  };

  std::string name;
  /// One for each repetition that has the figure. Times are in ns.
  std::vector<Value> values{};
  /// Only where the file leaves the repetitions out.
  std::optional<Aggregates> aggregates{};
  /// Of the first repetition that failed.
  std::optional<std::string> error{};
  std::optional<std::string> skipped{};
  std::size_t failures = 0;
  /// Whether every output was held against known values. A plain Google Benchmark does not say.
  std::optional<bool> verified{};
  Tally tally = Tally::none;
};

struct RecordedRun {
  std::string file;
  std::string date{};
  std::string commit{};
  bool commit_dirty = false;
  bool from_clgauge = false;
  bool interrupted = false;
  /// It has no name unless clgauge wrote the file.
  DeviceIdentity device{};
  /// What else bears on times, as in "number of CPUs" -> "16". A host's name does not.
  std::map<std::string, std::string> machine{};
  double cpu_mhz = 0;
  /// Google Benchmark's. Its older versions do not state it.
  std::string library_version{};
  /// The figures that could be asked for.
  std::set<std::string> figures{};
  /// For the one that was.
  std::vector<RecordedBenchmark> benchmarks{};
  /// With RunDetail::whole, where clgauge wrote the file. It has no context.
  std::optional<RunReport> report{};
};

/// The whole of a large run takes many times the memory of one figure.
enum class RunDetail { one_figure, whole };

struct RunFileError : InputError {
  RunFileError(const std::string& place, const std::string& its_cause, std::string_view remedy)
      : InputError(place + ": " + its_cause + ". " + std::string(remedy)), cause(its_cause) {}

  std::string cause;
};

/// `figure` is real_time, cpu_time or a counter. Throws RunFileError, or InputError for a later format.
RecordedRun parse_recorded_run(std::string_view text, const std::string& file, const std::string& figure,
                               RunDetail detail = RunDetail::one_figure);

/// Throws InputError unless the file is a report of clgauge's own.
RunReport read_own_report(const std::filesystem::path& file);
/// Throws InputError unless the file is a report with a memory roof and an FP32 one.
Roofs read_roofs(const std::filesystem::path& file);

}  // namespace clgauge
