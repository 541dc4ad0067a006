#include "clgauge/measure/clock_check.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clgauge {
namespace {

using namespace std::chrono_literals;

/// Crystals differ by far less, but some drivers calibrate their timers roughly.
constexpr double rate_slack = 1.05;
constexpr Nanoseconds tick_slack = 2us;

std::string scaled_by(double factor) {
  return factor > 1 ? fmt::format("the driver's event times are about {:.2g} times the host's", factor)
                    : fmt::format("the driver's event times are about 1/{:.2g} of the host's", 1 / factor);
}

std::optional<std::string> find_bad_stamp(const RunTimes& run) {
  if (!run.device) return "the driver gives no event times";
  const Nanoseconds duration = run.device->duration();
  if (duration < 0ns) return "the driver's event times run backwards";
  if (duration == 0ns || run.device->ended == 0ns) return "the driver's event times are zero";
  if (duration > run.host_duration() * rate_slack + tick_slack)
    return "the driver's event times exceed the host's";
  return std::nullopt;
}

// From the first run to the last, the two clocks must advance alike, however long each launch waited.
std::optional<std::string> find_wrong_rate(const RunTimes& first, const RunTimes& last) {
  const Nanoseconds device =
      EventTimes{.started = first.device->ended, .ended = last.device->ended}.duration();
  const Nanoseconds least = last.host_start - first.host_end;
  const Nanoseconds most = last.host_end - first.host_start;
  if (device * rate_slack + tick_slack >= least && device <= most * rate_slack + tick_slack)
    return std::nullopt;
  if (device <= 0ns) return "the driver's event times run backwards";
  return scaled_by(device / (last.host_end - first.host_end));
}

// Host time beyond the event's is overhead, up to a point. Noise only adds, so the best run decides.
std::optional<std::string> find_missing_time(std::span<const RunTimes> runs,
                                             const std::function<Nanoseconds()>& round_trip) {
  const auto missing = [](const RunTimes& run) { return run.host_duration() - run.device->duration(); };
  const auto& best = *std::ranges::min_element(runs, {}, missing);
  const bool suspect = runs.size() >= 3 && missing(best) > 200us && missing(best) > best.host_duration() / 3;
  if (!suspect || missing(best) < 5 * round_trip()) return std::nullopt;
  return scaled_by(best.device->duration() / best.host_duration());
}

}  // namespace

std::optional<std::string> find_clock_fault(std::span<const RunTimes> runs,
                                            const std::function<Nanoseconds()>& round_trip) {
  for (const auto& run : runs) {
    if (auto fault = find_bad_stamp(run)) return fault;
  }
  if (auto fault = find_wrong_rate(runs.front(), runs.back())) return fault;
  return find_missing_time(runs, round_trip);
}

}  // namespace clgauge
