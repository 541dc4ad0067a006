#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clgauge {

/// An empty path stands for "not asked for".
struct TraceOptions {
  std::vector<std::string> command;
  std::string out{};
  std::string capture{};
  std::uint64_t capture_limit = 1U << 30U;
  std::vector<std::string> kernels{};
  std::string apply{};
  /// "all", "sampled", or empty to sample on GPUs unless there is a timeline to write.
  std::string timing{};
  bool preload = false;
};

/// Runs the program under the layer, and reports on standard error. Returns its exit status; if a signal
/// killed it, this process dies of the same.
int trace_program(const TraceOptions& options);

}  // namespace clgauge
