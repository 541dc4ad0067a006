#include "clgauge/formats/saved_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/results/json.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

std::string sizes_text(const Json& sizes) {
  return sizes.is_string() ? sizes.get<std::string>()
         : sizes.is_null() ? "by the driver"
                           : to_string(sizes.get<Extent>());
}

SavedTrace::Operation command_from(const Json& json, SavedTrace::Activity activity, const SavedTrace& trace) {
  const std::size_t device = json.at("device");
  if (device >= trace.devices.size()) throw Error("its device is not among \"devices\"");
  const auto memory = json.value("host_memory", Json());
  return {
      .activity = activity,
      .name = json.at("name"),
      .detail = activity == SavedTrace::Activity::kernel
                    ? fmt::format("global {}, local {}{}", sizes_text(json.at("global")),
                                  sizes_text(json.at("local")), json.value("tuned", false) ? ", tuned" : "")
                : memory.is_null() ? ""
                                   : memory.get<std::string>(),
      .device = trace.devices.size() > 1 ? fmt::format("{}: {}", device, trace.devices[device].name) : "",
      .calls = json.at("calls"),
      .total = json.at("total_ns"),
      .median = json.at("median_ns").is_null() ? 0 : json.at("median_ns").get<double>(),
      .bytes = json.value("bytes", 0.0),
      .is_estimated = json.at("estimated"),
      .spread = json.value("spread", 0.0),
      .steady_total = json.value("steady_ns", json.at("total_ns").get<double>())};
}

SavedTrace::Operation builds_from(const Json& json) {
  const auto kernels = joined(json.at("kernels"), ", ");
  const std::size_t failures = json.at("failures");
  return {.activity = SavedTrace::Activity::build,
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
  trace.has_failed = own.at("exit_status") != 0;
  trace.date = own.value("date", "");
  trace.elapsed = own.at("elapsed_ns");
  if (const std::size_t dropped = own.at("dropped_events"); dropped > 0)
    trace.notices.push_back(
        fmt::format("{} events are left out of the timeline, but not of the totals.", dropped));
  for_each_in(own, "devices", place, [&](const Json& one) {
    trace.devices.push_back({one.at("name"), one.at("busy_ns"), one.at("idle_ns"), one.at("estimated")});
  });
  auto& operations = trace.operations;
  for_each_in(own, "kernels", place, [&](const Json& one) {
    operations.push_back(command_from(one, SavedTrace::Activity::kernel, trace));
  });
  for_each_in(own, "transfers", place, [&](const Json& one) {
    operations.push_back(command_from(one, SavedTrace::Activity::transfer, trace));
  });
  for_each_in(own, "builds", place, [&](const Json& one) { operations.push_back(builds_from(one)); });
  for_each_in(own, "warnings", place,
              [&](const Json& one) { trace.notices.push_back("warning: " + one.get<std::string>()); });
  for_each_in(own, "hints", place, [&](const Json& one) {
    trace.notices.push_back("hint: " + one.at("message").get<std::string>());
  });
}

}  // namespace

std::string to_string(SavedTrace::Activity activity) {
  constexpr std::array names{"kernel", "transfer", "build"};
  return names.at(static_cast<std::size_t>(activity));
}

bool starts_like_a_trace(std::string_view text) {
  const auto key = text.find('"');
  return key != std::string_view::npos && text.substr(key).starts_with(R"("traceEvents")");
}

SavedTrace parse_trace(const std::string& text, const std::string& file) {
  SavedTrace trace{file};
  read_or_refuse(file, "trace", [&](std::string& place) {
    std::map<std::pair<SavedTrace::Activity, std::string>, std::vector<SavedTrace::Span>> spans;
    std::string outer_key;
    std::size_t index = 0;
    // Events are taken as they pass, since a tree of them is many times the file's size.
    const auto json = Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& parsed) {
      if (depth == 1 && event == Json::parse_event_t::key) outer_key = parsed;
      if (depth != 2 || event != Json::parse_event_t::object_end || outer_key != "traceEvents") return true;
      place = fmt::format("traceEvents[{}]: ", index++);
      if (parsed.at("ph") == "X") {
        const double start = 1e3 * parsed.at("ts").get<double>();
        spans[{enum_named(parsed.at("cat"), SavedTrace::Activity::build), parsed.at("name")}].push_back(
            {start, start + 1e3 * parsed.at("dur").get<double>()});
      }
      place.clear();
      return false;
    });
    read_trace_summary(json.at("clgauge"), trace, place);
    for (auto& [key, list] : spans) {
      std::ranges::sort(list, {}, &SavedTrace::Span::start);
      trace.lanes.push_back({key.first, key.second, std::move(list)});
    }
  });
  return trace;
}

}  // namespace clgauge
