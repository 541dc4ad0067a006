#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/results/tuning.hpp"

namespace clgauge {

inline constexpr std::uint64_t default_capture_limit = 1U << 30U;

/// An empty path stands for "not asked for".
struct TraceOptions {
  std::vector<std::string> command;
  std::string out{};
  std::string capture{};
  std::uint64_t capture_limit = default_capture_limit;
  std::vector<std::string> kernels{};
  std::string apply{};
  /// "all", "sampled", "none", or empty for what suits the device and the other options.
  std::string timing{};
  bool preload = false;
  bool allows_past_limit = false;

  // For `tune -- PROGRAM`.
  /// The keys of the only launches to capture, in place of `kernels`.
  std::vector<std::uint64_t> launches{};
  /// In place of `apply`.
  std::optional<std::vector<Tuning>> tunings{};
  /// Some of the launches that have a tuning report what their memory holds, which makes them wait.
  bool takes_digests = false;
};

/// Runs the program under the layer, and reports on standard error. Returns its exit status; if a signal
/// killed it, this process dies of the same.
int trace_program(const TraceOptions& options);

}  // namespace clgauge
