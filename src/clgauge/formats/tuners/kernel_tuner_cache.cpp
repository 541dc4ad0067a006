#include <nlohmann/json.hpp>

#include "clgauge/formats/tuners/foreign_results.hpp"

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
