#pragma once

#include <chrono>

#include "clgauge/opencl/errors.hpp"

namespace clgauge {

/// A command's stamps on the device's clock, as the driver gave them. measure() also checks them.
struct EventTimes {
  std::chrono::nanoseconds queued{};
  std::chrono::nanoseconds submitted{};
  std::chrono::nanoseconds started{};
  std::chrono::nanoseconds ended{};

  /// Negative, not centuries, where a driver stamps the end before the start.
  std::chrono::nanoseconds duration() const;
};

/// Waits for the command. Its queue must have profiling on.
EventTimes event_times(const cl::Event& event, SourceLocation where = SourceLocation());

}  // namespace clgauge
