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
  std::optional<std::string> error{};
  std::optional<std::string> skipped{};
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

/// Throws InputError unless the file is a report with a memory roof and an FP32 one.
Roofs read_roofs(const std::filesystem::path& file);

}  // namespace clgauge
