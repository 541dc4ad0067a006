#include "clgauge/spec/traced_time.hpp"

#include <fmt/format.h>

#include "clgauge/device/device_identity.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {

std::optional<TracedTime> read_traced_time(const Field& root) {
  const auto section = root.find("traced");
  if (!section) return std::nullopt;
  section->allow_only({"device", "time_ns"});
  return TracedTime{section->require("device", "the name of the device that was traced").text(),
                    Nanoseconds(section->require("time_ns", "a launch's time there").formula({}).amount({}))};
}

std::optional<std::string> unlike_replay(const std::optional<TracedTime>& traced, const DeviceInfo& device,
                                         const Measurement& replay) {
  constexpr double most_difference = 0.15;
  // An event's own overhead varies by this much.
  constexpr std::chrono::microseconds least_difference(2);
  if (!traced || traced->device != identity_of(device).full_name() || !replay.ok() ||
      replay.clock != Clock::device)
    return std::nullopt;
  const auto difference = std::chrono::abs(replay.median - traced->median);
  if (difference <= most_difference * traced->median || difference <= least_difference) return std::nullopt;
  return fmt::format("the replay takes {}, and the launch took {} in the program", format_time(replay.median),
                     format_time(traced->median));
}

}  // namespace clgauge
