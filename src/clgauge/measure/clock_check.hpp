#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "clgauge/core/measurement.hpp"
#include "clgauge/opencl/event.hpp"

namespace clgauge {

using HostClock = std::chrono::steady_clock;

/// One run by both clocks. The host's interval encloses the device's.
struct RunTimes {
  HostClock::time_point host_start;
  HostClock::time_point host_end;
  /// Nothing where there was no event, or the driver gave no stamps.
  std::optional<EventTimes> device;

  Nanoseconds host_duration() const { return host_end - host_start; }
};

/// Why the device's stamps cannot be believed, if they cannot. `round_trip` gives the host time of a trivial
/// command, and is called only where there is a suspicion.
std::optional<std::string> find_clock_fault(std::span<const RunTimes> runs,
                                            const std::function<Nanoseconds()>& round_trip);

}  // namespace clgauge
