#include "clgauge/formats/tuners/foreign_results.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "clgauge/stats/summary.hpp"

namespace clgauge {

Setting foreign_setting(const Json& value) {
  if (value.is_boolean()) return std::int64_t{value.get<bool>() ? 1 : 0};
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  return value.is_string() ? value.get<std::string>() : dump_compact(value);
}

Measurement foreign_measurement(double time, const Json& runs, Nanoseconds unit) {
  if (time <= 0 || !std::isfinite(time * unit.count()))
    return Measurement::failure(Status::launch_failed, "the recorded time is not a finite number above 0");
  Measurement result;
  result.median = result.low = result.high = result.minimum = time * unit;
  if (runs.empty()) return result;
  const auto samples = runs.get<std::vector<double>>();
  for (const double sample : samples) result.samples.push_back(sample * unit);
  const auto summary = stats::summarise(samples);
  result.low = std::min(summary.low, time) * unit;
  result.high = std::max(summary.high, time) * unit;
  result.minimum = summary.minimum * unit;
  result.spread = summary.interquartile_range / time;
  return result;
}

}  // namespace clgauge
