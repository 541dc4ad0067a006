#include "clgauge/tune/protocol.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"

namespace clgauge {

Outcome Outcome::failed(const Candidate& candidate, Measurement failure) {
  return {candidate, {candidate.parameters, candidate.local.extent, std::move(failure)}};
}

void to_json(Json& json, const Candidate& candidate) {
  json = {{"parameters", settings_to_json(candidate.parameters)}, {"local", candidate.local}};
}

void from_json(const Json& json, Candidate& candidate) {
  candidate = {settings_from_json(json.at("parameters")), json.at("local").get<LocalSize>()};
}

void to_json(Json& json, const Outcome& outcome) {
  json = outcome.trial;
  json["asked_local"] = outcome.candidate.local;
  if (outcome.bad_input) json["bad_input"] = true;
}

void from_json(const Json& json, Outcome& outcome) {
  outcome.trial = json.get<TuningTrial>();
  outcome.candidate = {outcome.trial.parameters, json.at("asked_local").get<LocalSize>()};
  outcome.bad_input = json.value("bad_input", false);
  const auto& result = outcome.trial.measurement;
  if (outcome.candidate.local.extent.total() == 0 || (result.ok() && result.samples.empty()))
    throw InputError("an outcome has a local size of 0, or a time without samples");
}

std::vector<Outcome> race_from_json(const Json& json) {
  auto finalists = json.get<std::vector<Outcome>>();
  if (!std::ranges::all_of(finalists, [](const Outcome& one) { return one.trial.measurement.ok(); }))
    throw InputError("a race has a finalist without a time");
  return finalists;
}

std::string identity_of(Candidate candidate) {
  std::ranges::sort(candidate.parameters);
  return to_string(candidate.parameters) + ' ' + to_string(candidate.local);
}

}  // namespace clgauge
