#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/exchange/foreign_results.hpp"
#include "clgauge/stats/summary.hpp"

namespace clgauge {
namespace {

/// Early versions marked a failure with this time.
constexpr double cache_time_of_failure = 1e20;

Measurement cache_failure(const std::string& mark) {
  const auto status = mark == "CompilationFailedConfig" ? Status::build_failed
                      : mark == "InvalidConfig"         ? Status::invalid
                                                        : Status::launch_failed;
  return Measurement::failure(status, mark);
}

}  // namespace

Setting foreign_setting(const Json& value) {
  if (value.is_boolean()) return std::int64_t{value.get<bool>() ? 1 : 0};
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  return value.is_string() ? value.get<std::string>() : dump_compact(value);
}

Measurement foreign_measurement(double time, const Json& runs, Nanoseconds unit) {
  if (!(time > 0)) return Measurement::failure(Status::launch_failed, "the recorded time is not above 0");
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

Tuning cache_heading(const Json& heading) {
  Tuning tuning;
  tuning.name = tuning.kernel = heading.value("kernel_name", "");
  tuning.device.name = heading.value("device_name", "");
  std::size_t dimension = 0;
  for (const auto& size : heading.value("problem_size", Json())) {
    if (size.is_number() && dimension < 3)
      tuning.sizes.emplace_back(std::string("size_") + "xyz"[dimension], foreign_setting(size));
    ++dimension;
  }
  return tuning;
}

TuningTrial cache_trial(const Json& entry, const Json& heading) {
  TuningTrial trial;
  for (const auto& name : heading.at("tune_params_keys"))
    trial.parameters.emplace_back(name, foreign_setting(entry.at(name.get<std::string>())));

  // The mark of a failure has stood under "time", under the objective's name, and under "__error__".
  const auto time = entry.value("time", Json());
  const auto objective = heading.value("objective", Json());
  const auto score = objective.is_string() ? entry.value(objective.get<std::string>(), Json()) : Json();
  for (const auto& mark : {entry.value("__error__", Json()), time, score}) {
    if (!mark.is_string()) continue;
    trial.measurement = cache_failure(mark);
    return trial;
  }
  trial.measurement =
      entry.at("time").is_null() || time >= cache_time_of_failure
          ? cache_failure("no time was recorded")
          : foreign_measurement(time, entry.value("times", Json()), std::chrono::milliseconds(1));
  return trial;
}

}  // namespace clgauge
