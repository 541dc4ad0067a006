#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clgauge/core/device_identity.hpp"

// What any Google Benchmark JSON, from 1.4 on, says about one figure of its benchmarks.

namespace clgauge {

struct RecordedBenchmark {
  struct Value {
    double value = 0;
    std::size_t process = 0;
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
  std::vector<RecordedBenchmark> benchmarks{};
};

inline bool is_time_figure(std::string_view figure) { return figure == "real_time" || figure == "cpu_time"; }

/// `figure` is real_time, cpu_time or a counter. Throws InputError, with `file`, the place and the cause.
RecordedRun parse_recorded_run(std::string_view text, const std::string& file, const std::string& figure);

}  // namespace clgauge
