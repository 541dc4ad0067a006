#pragma once

#include <optional>
#include <string>

#include "clgauge/core/device_info.hpp"
#include "clgauge/core/measurement.hpp"
#include "clgauge/spec/field.hpp"

namespace clgauge {

/// A captured spec's `traced`: what its launch took in the program.
struct TracedTime {
  std::string device;
  Nanoseconds median{};
};

std::optional<TracedTime> read_traced_time(const Field& root);

/// "the replay takes 89 us, and the launch took 43 us in the program". Nothing unless `replay`, which is of
/// the spec's baseline, is over 15% off on the device that was traced.
std::optional<std::string> unlike_replay(const std::optional<TracedTime>& traced, const DeviceInfo& device,
                                         const Measurement& replay);

/// What follows that in a warning.
inline constexpr const char* unlike_replay_remedy =
    ". The caches, the arguments or the load differ, so check any gain in the program, as clgauge tune -- "
    "PROGRAM does.";

}  // namespace clgauge
