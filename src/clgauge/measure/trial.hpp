#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "clgauge/core/measurement.hpp"
#include "clgauge/opencl/kernel.hpp"

namespace clgauge {

/// The verdict on a run's outputs. The default is a pass.
struct Check {
  static Check wrong(std::string cause) { return {Status::wrong_result, std::move(cause)}; }
  bool passed() const { return status == Status::ok; }

  Status status = Status::ok;
  std::string message{};
  /// False for a pass that had no known values to go by.
  bool compared = true;
};

using Verifier = std::function<Check()>;

/// What a run enqueued: it is timed from the start of `first` to the end of `last`.
/// With no events, it is timed by the host's clock, until the queue is empty.
struct Commands {
  Commands() = default;
  Commands(const cl::Event& only) : first(only), last(only) {}
  Commands(cl::Event first_command, cl::Event last_command)
      : first(std::move(first_command)), last(std::move(last_command)) {}

  cl::Event first;
  cl::Event last;
};

/// Anything that can be timed: a kernel, a transfer, or a lambda. Only `run` is required, and only it is
/// timed.
struct Trial {
  /// Before the verified run: spoils the outputs, so that stale values cannot pass.
  std::function<void()> poison{};
  /// Before every run: restores what a run changes.
  std::function<void()> reset{};
  std::function<Commands()> run{};
  Verifier verify{};
  /// Times are divided by this.
  std::size_t launches_per_run = 1;
  /// Passed on to the measurement.
  std::vector<std::string> warnings{};
};

/// Poisons the arguments marked out(), and restores every other one that the kernel may write to what it
/// holds now.
Trial kernel_trial(const Launch& launch, Verifier verify = {});

}  // namespace clgauge
