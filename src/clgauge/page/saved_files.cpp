#include "clgauge/page/saved_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/core/text.hpp"
#include "clgauge/page/quantity.hpp"
#include "clgauge/results/json.hpp"

namespace clgauge::page {
namespace {

using Activity = SavedTrace::Activity;

/// Copying a tree takes a stack frame for each level.
constexpr int deepest_nesting = 32;

/// Gives whatever `read` throws the file, the place that it last set, and the remedy.
void read_or_refuse(const std::string& file, std::string_view writer,
                    const std::function<void(std::string& place)>& read) {
  std::string place;
  try {
    read(place);
  } catch (const std::exception& error) {
    std::string_view cause = error.what();
    // nlohmann's messages start with an identifier in brackets, and may end with a token of any length.
    if (cause.starts_with("[json.")) cause.remove_prefix(cause.find("] ") + 2);
    throw InputError(fmt::format("{}: {}{:.200}. Give a file that clgauge {} wrote.", file, place,
                                 printable(cause.substr(0, cause.find("; last read"))), writer));
  }
}

void require_first_version(const Json& json) {
  if (json.at("format_version") == 1) return;
  throw Error(fmt::format("its format_version is {}, not the number 1; a later clgauge may read it",
                          dump_compact(json.at("format_version"))));
}

void for_each_in(const Json& json, const char* key, std::string& place,
                 const std::function<void(const Json&)>& read) {
  place = fmt::format("{}: ", key);
  std::size_t index = 0;
  for (const auto& entry : json.at(key).get_ref<const Json::array_t&>()) {
    place = fmt::format("{}[{}]: ", key, index++);
    read(entry);
  }
}

template <class Enum>
Enum enumerator_called(const Json& name, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (name == to_string(static_cast<Enum>(value))) return static_cast<Enum>(value);
  }
  throw Error(dump_compact(name) + " is not a known name");
}

std::optional<ComparedSide> side_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return ComparedSide{json.at("value"), json.at("count"),
                      enumerator_called(json.at("unit"), Replicate::pair)};
}

ComparedRow compared_row_from(const Json& json) {
  ComparedRow row{json.at("name"), enumerator_called(json.at("verdict"), Verdict::same),
                  side_from(json.at("base")), side_from(json.at("new"))};
  if (const auto& change = json.at("change"); !change.is_null()) row.change = change.get<double>();
  if (const auto& ends = json.at("interval"); !ends.is_null()) row.interval = {ends.at(0), ends.at(1)};
  row.threshold = json.at("threshold");
  row.note = json.at("note");
  return row;
}

std::string sizes_text(const Json& sizes) {
  return sizes.is_string() ? sizes.get<std::string>()
         : sizes.is_null() ? "by the driver"
                           : to_string(sizes.get<Extent>());
}

SavedTrace::Operation command_from(const Json& json, Activity activity, const SavedTrace& trace) {
  const std::size_t device = json.at("device");
  if (device >= trace.devices.size()) throw Error("its device is not among \"devices\"");
  const auto memory = json.value("host_memory", Json());
  return {
      .activity = activity,
      .name = json.at("name"),
      .detail = activity == Activity::kernel
                    ? fmt::format("global {}, local {}{}", sizes_text(json.at("global")),
                                  sizes_text(json.at("local")), json.value("tuned", false) ? ", tuned" : "")
                : memory.is_null() ? ""
                                   : memory.get<std::string>(),
      .device = trace.devices.size() > 1 ? fmt::format("{}: {}", device, trace.devices[device].name) : "",
      .calls = json.at("calls"),
      .total = json.at("total_ns"),
      .median = json.at("median_ns").is_null() ? 0 : json.at("median_ns").get<double>(),
      .bytes = json.value("bytes", 0.0),
      .is_estimated = json.at("estimated")};
}

SavedTrace::Operation builds_from(const Json& json) {
  const auto kernels = joined(json.at("kernels"), ", ");
  const std::size_t failures = json.at("failures");
  return {.activity = Activity::build,
          .name = kernels.empty() ? "build (not launched)" : "build of " + kernels,
          .detail = joined({failures > 0 ? fmt::format("{} failed", failures) : "",
                            json.at("from_source").get<bool>() ? "" : "from a binary",
                            trim(json.at("options").get<std::string>())},
                           ", "),
          .calls = json.at("count"),
          .total = json.at("total_ns")};
}

void read_trace_summary(const Json& own, SavedTrace& trace, std::string& place) {
  place = "clgauge: ";
  require_first_version(own);
  own.at("command").get_to(trace.command);
  trace.ending = own.at("signal").is_null() ? "exit status " + dump_compact(own.at("exit_status"))
                                            : "killed by signal " + dump_compact(own.at("signal"));
  trace.elapsed = own.at("elapsed_ns");
  if (const std::size_t dropped = own.at("dropped_events"); dropped > 0)
    trace.notices.push_back(
        fmt::format("{} events are left out of the timeline, but not of the totals.", dropped));
  for_each_in(own, "devices", place, [&](const Json& one) {
    trace.devices.push_back({one.at("name"), one.at("busy_ns"), one.at("idle_ns"), one.at("estimated")});
  });
  auto& operations = trace.operations;
  for_each_in(own, "kernels", place,
              [&](const Json& one) { operations.push_back(command_from(one, Activity::kernel, trace)); });
  for_each_in(own, "transfers", place,
              [&](const Json& one) { operations.push_back(command_from(one, Activity::transfer, trace)); });
  for_each_in(own, "builds", place, [&](const Json& one) { operations.push_back(builds_from(one)); });
  for_each_in(own, "warnings", place,
              [&](const Json& one) { trace.notices.push_back("warning: " + one.get<std::string>()); });
  for_each_in(own, "hints", place, [&](const Json& one) {
    trace.notices.push_back("hint: " + one.at("message").get<std::string>());
  });
}

}  // namespace

FileKind kind_of_file(const std::string& text, const std::string& file) {
  static const std::map<std::string, FileKind> telling_keys{
      {"context", FileKind::run},     {"benchmarks", FileKind::run},    {"tunings", FileKind::tuning},
      {"rows", FileKind::comparison}, {"passed", FileKind::comparison}, {"traceEvents", FileKind::trace},
      {"devices", FileKind::devices}};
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
    comparison.interrupted = json.at("interrupted");
    json.at("warnings").get_to(comparison.warnings);
    const bool passed = json.at("passed");
    for_each_in(json, "rows", place,
                [&](const Json& one) { comparison.rows.push_back(compared_row_from(one)); });
    for_each_in(json, "shifts", place, [&](const Json& one) {
      comparison.shifts.push_back(
          {one.at("name"), one.at("file"), one.at("date"), one.at("commit"), one.at("change")});
    });
    // The file does not say what --fail-on was, only what came of it.
    if (passed) comparison.fail_on.clear();
    if (!passed) comparison.fail_on.insert({Verdict::inconclusive, Verdict::removed});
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

SavedTrace parse_trace(const std::string& text, const std::string& file) {
  SavedTrace trace{file};
  read_or_refuse(file, "trace", [&](std::string& place) {
    std::map<std::pair<Activity, std::string>, std::vector<SavedTrace::Span>> spans;
    std::string outer_key;
    std::size_t index = 0;
    // Events are taken as they pass, since a tree of them is many times the file's size.
    const auto json = Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& parsed) {
      if (depth == 1 && event == Json::parse_event_t::key) outer_key = parsed;
      if (depth != 2 || event != Json::parse_event_t::object_end || outer_key != "traceEvents") return true;
      place = fmt::format("traceEvents[{}]: ", index++);
      if (parsed.at("ph") == "X") {
        const auto category = parsed.value("cat", "");
        const double start = 1e3 * parsed.at("ts").get<double>();
        spans[{category == "kernel"  ? Activity::kernel
               : category == "build" ? Activity::build
                                     : Activity::transfer,
               parsed.at("name")}]
            .push_back({start, start + 1e3 * parsed.at("dur").get<double>()});
      }
      place.clear();
      return false;
    });
    read_trace_summary(json.at("clgauge"), trace, place);
    for (auto& [key, list] : spans) trace.lanes.push_back({key.first, key.second, std::move(list)});
  });
  return trace;
}

}  // namespace clgauge::page
