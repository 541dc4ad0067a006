#include "clgauge/formats/saved_files.hpp"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/results/json.hpp"

namespace clgauge {
namespace {

/// Copying a tree takes a stack frame for each level.
constexpr int deepest_nesting = 32;

std::optional<ComparedSide> side_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return ComparedSide{json.at("value"), json.at("count"), enum_named(json.at("unit"), Replicate::pair),
                      enum_named(json.value("tally", Json("none")), Tally::bytes)};
}

ComparedRow compared_row_from(const Json& json) {
  ComparedRow row{json.at("name"), enum_named(json.at("verdict"), Verdict::same), side_from(json.at("base")),
                  side_from(json.at("new"))};
  if (const auto& change = json.at("change"); !change.is_null()) row.change = change.get<double>();
  if (const auto& ends = json.at("interval"); !ends.is_null()) row.interval = {ends.at(0), ends.at(1)};
  row.threshold = json.at("threshold");
  row.note = json.at("note");
  row.unverified = json.value("unverified", false);
  if (const auto where = json.value("differs", Json()); !where.is_null()) row.differs = where;
  if (const auto least = json.value("detectable", Json()); !least.is_null())
    row.detectable = least.get<double>();
  return row;
}

}  // namespace

FileKind kind_of_file(const std::string& text, const std::string& file) {
  static const std::map<std::string, FileKind> telling_keys{{"context", FileKind::run},
                                                            {"benchmarks", FileKind::run},
                                                            {"tunings", FileKind::tuning},
                                                            {"rows", FileKind::comparison},
                                                            {"passed", FileKind::comparison},
                                                            {"traceEvents", FileKind::trace},
                                                            {"devices", FileKind::devices},
                                                            {"checks", FileKind::check},
                                                            {"explanations", FileKind::explanation}};
  std::optional<FileKind> kind;
  bool has_keys = false;
  // It keeps nothing but the outermost keys, and stops quietly at an error, which the file's reader will
  // name.
  const auto look = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > deepest_nesting)
      throw InputError(
          fmt::format("{}: nests more than {} deep, as no result does. Check that it is the right file.",
                      file, deepest_nesting));
    if (depth == 1 && event == Json::parse_event_t::key) {
      has_keys = true;
      if (const auto found = telling_keys.find(parsed.get<std::string>());
          !kind && found != telling_keys.end())
        kind = found->second;
    }
    return depth == 0;
  };
  const bool is_whole = !Json::parse(text, look, false).is_discarded();
  if (kind || !has_keys || !is_whole) return kind.value_or(FileKind::run);
  throw InputError(
      file +
      ": is JSON, but no result: it has no \"benchmarks\", \"tunings\", \"rows\", \"traceEvents\" or "
      "\"devices\". Give a file that --out or --benchmark_out wrote.");
}

Comparison parse_comparison(const std::string& text, const std::string& file) {
  Comparison comparison;
  read_or_refuse(file, "compare or ab", [&](std::string& place) {
    const auto json = Json::parse(text);
    require_first_version(json);
    comparison.base_label = json.value("base", "base");
    comparison.next_label = json.value("new", "new");
    auto& criteria = comparison.criteria;
    criteria.figure = json.value("figure", criteria.figure);
    criteria.higher_is_better = json.value("direction", "") == "higher";
    criteria.confidence = json.value("confidence", criteria.confidence);
    if (const auto gpu = json.value("estimated_for", Json()); !gpu.is_null()) comparison.estimated_for = gpu;
    comparison.interrupted = json.at("interrupted");
    json.at("warnings").get_to(comparison.warnings);
    const bool passed = json.at("passed");
    for_each_in(json, "rows", place,
                [&](const Json& one) { comparison.rows.push_back(compared_row_from(one)); });
    for_each_in(json, "shifts", place, [&](const Json& one) {
      comparison.shifts.push_back(
          {one.at("name"), one.at("file"), one.at("date"), one.at("commit"), one.at("change")});
    });
    // An older file does not say what --fail-on was, only what came of it.
    const auto likely = passed ? Json::array() : Json::array({"inconclusive", "removed"});
    for (const auto& word : json.value("fail_on", likely))
      comparison.add_reason_to_fail(word.get<std::string>());
  });
  return comparison;
}

std::vector<DeviceInfo> parse_device_list(const std::string& text, const std::string& file) {
  std::vector<DeviceInfo> devices;
  read_or_refuse(file, "devices --json", [&](std::string& place) {
    const auto json = Json::parse(text);
    require_first_version(json);
    for_each_in(json, "devices", place, [&](const Json& one) { devices.push_back(one.get<DeviceInfo>()); });
  });
  return devices;
}

}  // namespace clgauge
