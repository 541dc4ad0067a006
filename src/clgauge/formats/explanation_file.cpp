#include "clgauge/formats/explanation_file.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "clgauge/core/version.hpp"

namespace clgauge {
namespace {

constexpr int explanation_format_version = 1;

template <class Value>
Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <class Value>
void read_unless_null(const Json& json, std::optional<Value>& value) {
  if (!json.is_null()) value = json.get<Value>();
}

Nanoseconds nanoseconds_at(const Json& json, const char* key) {
  return Nanoseconds(json.at(key).get<double>());
}

Json file_header(const char* format) {
  return {{"format", format}, {"format_version", explanation_format_version}, {"version", version()}};
}

Json coverage_as_json(const Coverage& coverage) {
  return {{"whole", coverage.is_whole()},
          {"launches", coverage.launches},
          {"launches_run", coverage.launches_run},
          {"groups", coverage.groups},
          {"groups_run", coverage.groups_run},
          {"skipped_rounds", coverage.skipped_rounds},
          {"met_unknown_values", coverage.met_unknown_values},
          {"cut_short", coverage.was_cut_short}};
}

Coverage coverage_from(const Json& json) {
  return {json.at("launches"),   json.at("launches_run"),   json.at("groups"),
          json.at("groups_run"), json.at("skipped_rounds"), json.at("met_unknown_values"),
          json.at("cut_short")};
}

Json explained_line_as_json(const ExplainedLine& line) {
  Json json = line.place;
  json["text"] = line.text;
  for (const auto& count : count_names) {
    if (const double value = std::round(line.counts.*count.member); value > 0) json[count.name] = value;
  }
  return json;
}

ExplainedLine explained_line_from(const Json& json) {
  ExplainedLine line{json.get<FileLine>(), json.at("text")};
  for (const auto& count : count_names) line.counts.*count.member = json.value(count.name, 0.0);
  return line;
}

Json explanation_as_json(const Explanation& explanation) {
  Json json{{"name", explanation.name},
            {"estimated_for", explanation.modelled_device},
            {"estimate_ns", explanation.estimate.count()},
            {"coverage", coverage_as_json(explanation.coverage)},
            {"advice", explanation.advice},
            {"on_device", value_or_null(explanation.on_device)}};
  for (const auto* const key : {"demands", "findings", "steps", "lines"}) json[key] = Json::array();
  for (const auto& [part, time] : explanation.demands)
    json["demands"].push_back({{"part", part}, {"time_ns", time.count()}});
  for (const auto& [kind, line, cause, remedy, cost] : explanation.findings) {
    json["findings"].push_back({{"kind", kind},
                                {"place", value_or_null(line)},
                                {"cause", cause},
                                {"remedy", remedy},
                                {"cost_ns", cost.count()}});
  }
  for (const auto& [name, launches, local, local_bytes, occupancy, time] : explanation.steps) {
    json["steps"].push_back({{"name", name},
                             {"launches", std::lround(launches)},
                             {"local", local},
                             {"local_bytes", local_bytes},
                             {"occupancy", occupancy},
                             {"time_ns", time.count()}});
  }
  for (const auto& line : explanation.lines) json["lines"].push_back(explained_line_as_json(line));
  return json;
}

Explanation explanation_from(const Json& json) {
  Explanation explanation{json.at("name"),
                          json.at("estimated_for"),
                          coverage_from(json.at("coverage")),
                          nanoseconds_at(json, "estimate_ns"),
                          {},
                          json.at("advice")};
  read_unless_null(json.at("on_device"), explanation.on_device);
  for (const auto& one : json.at("demands"))
    explanation.demands.push_back({one.at("part"), nanoseconds_at(one, "time_ns")});
  for (const auto& one : json.at("findings")) {
    explanation.findings.push_back(
        {one.at("kind"), {}, one.at("cause"), one.at("remedy"), nanoseconds_at(one, "cost_ns")});
    read_unless_null(one.at("place"), explanation.findings.back().line);
  }
  for (const auto& one : json.at("steps")) {
    explanation.steps.push_back({one.at("name"), one.at("launches"), one.at("local").get<Extent>(),
                                 one.at("local_bytes"), one.at("occupancy"), nanoseconds_at(one, "time_ns")});
  }
  for (const auto& one : json.at("lines")) explanation.lines.push_back(explained_line_from(one));
  if (explanation.demands.empty() || explanation.estimate.count() <= 0)
    throw InputError("an explanation has no estimate, or no demands");
  return explanation;
}

Json versus_as_json(const Versus& versus) {
  Json json{{"difference", versus.difference}, {"race", nullptr}};
  if (const auto& race = versus.race)
    json["race"] = {
        {"verdict", to_string(race->verdict)}, {"change", value_or_null(race->change)}, {"note", race->note}};
  return json;
}

Versus versus_from(const Json& json) {
  Versus versus{json.at("difference")};
  if (const auto& race = json.at("race"); !race.is_null()) {
    versus.race = {
        .name = {}, .verdict = enum_named(race.at("verdict"), Verdict::same), .note = race.at("note")};
    read_unless_null(race.at("change"), versus.race->change);
  }
  return versus;
}

}  // namespace

void to_json(Json& json, const FileLine& line) { json = {{"file", line.file}, {"line", line.number}}; }
void from_json(const Json& json, FileLine& line) { line = {json.at("file"), json.at("line")}; }

void to_json(Json& json, const KernelFault& fault) {
  json = {{"kind", to_string(fault.kind)},
          {"place", fault.line},
          {"other_place", value_or_null(fault.other_line)},
          {"message", fault.message}};
}

void from_json(const Json& json, KernelFault& fault) {
  fault = {enum_named(json.at("kind"), KernelFault::Kind::invalid_operation),
           json.at("place"),
           {},
           json.at("message")};
  read_unless_null(json.at("other_place"), fault.other_line);
}

void to_json(Json& json, const DeviceFacts& facts) {
  auto measurement = facts.measurement;
  measurement.samples.clear();
  json = {{"device", facts.device},
          {"measurement", measurement},
          {"resources", facts.resources},
          {"occupancy", value_or_null(facts.occupancy)},
          {"roof_share", value_or_null(facts.roof_share)}};
}

void from_json(const Json& json, DeviceFacts& facts) {
  facts = {json.at("device"), json.at("measurement").get<Measurement>(),
           json.at("resources").get<KernelResources>()};
  read_unless_null(json.at("occupancy"), facts.occupancy);
  read_unless_null(json.at("roof_share"), facts.roof_share);
}

std::string checks_as_json(const std::vector<CheckedKernel>& checks) {
  auto json = file_header("check");
  json["checks"] = Json::array();
  for (const auto& [name, coverage, faults, failure] : checks) {
    json["checks"].push_back({{"name", name},
                              {"coverage", coverage_as_json(coverage)},
                              {"faults", faults},
                              {"failure", failure.empty() ? Json() : Json(failure)}});
  }
  return dump_readable(json);
}

std::vector<CheckedKernel> parse_checks(const std::string& text, const std::string& file) {
  std::vector<CheckedKernel> checks;
  read_or_refuse(file, "check", [&](std::string& place) {
    const auto json = Json::parse(text);
    require_first_version(json);
    for_each_in(json, "checks", place, [&](const Json& one) {
      checks.push_back({one.at("name"), coverage_from(one.at("coverage")), one.at("faults"),
                        one.at("failure").is_null() ? "" : one.at("failure").get<std::string>()});
    });
  });
  return checks;
}

std::string explanations_as_json(const ExplanationReport& report) {
  auto json = file_header("explain");
  json["versus"] = report.versus ? versus_as_json(*report.versus) : Json();
  json["explanations"] = Json::array();
  for (const auto& explanation : report.explanations)
    json["explanations"].push_back(explanation_as_json(explanation));
  return dump_readable(json);
}

ExplanationReport parse_explanations(const std::string& text, const std::string& file) {
  ExplanationReport report;
  read_or_refuse(file, "explain", [&](std::string& place) {
    const auto json = Json::parse(text);
    require_first_version(json);
    if (!json.at("versus").is_null()) report.versus = versus_from(json.at("versus"));
    for_each_in(json, "explanations", place,
                [&](const Json& one) { report.explanations.push_back(explanation_from(one)); });
    if (report.explanations.empty() || (report.versus && report.explanations.size() != 2))
      throw InputError("it lacks an explanation");
  });
  return report;
}

}  // namespace clgauge
