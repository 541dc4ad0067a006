#include "clgauge/trace/host/trace_file.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "clgauge/core/version.hpp"
#include "clgauge/results/json.hpp"
#include "clgauge/trace/host/timeline.hpp"

namespace clgauge {
namespace {

template <class Row, class Convert>
Json json_rows(const std::vector<Row>& rows, const Convert& convert) {
  auto list = Json::array();
  for (const auto& row : rows) list.push_back(convert(row));
  return list;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json operation_json(const TraceSummary::Operation& row) {
  return {{"name", row.name},
          {"device", row.device},
          {"calls", row.calls},
          {"timed_calls", row.timed_calls},
          {"estimated", row.is_estimated},
          {"total_ns", row.total.count()},
          {"median_ns", row.timed_calls > 0 ? Json(row.median.count()) : Json()},
          {"spread", row.spread},
          {"share", row.share}};
}

Json kernel_json(const TraceSummary::Operation& row) {
  auto json = operation_json(row);
  json["program"] = fmt::format("{:016x}", row.program);
  json["global"] = row.global.empty() ? Json("various") : Json(row.global);
  json["local"] = row.local ? Json(*row.local) : Json("various");
  json["steady_ns"] = row.steady_total.count();
  json["tuned"] = row.is_tuned;
  return json;
}

Json transfer_json(const TraceSummary::Operation& row) {
  auto json = operation_json(row);
  json["bytes"] = row.bytes;
  json["bytes_per_second"] = row.bytes_per_second() > 0 ? Json(row.bytes_per_second()) : Json();
  json["host_memory"] = text_or_null(name_of(row.host_memory));
  return json;
}

Json builds_json(const TraceSummary::Builds& row) {
  return {{"program", fmt::format("{:016x}", row.program)},
          {"kernels", row.kernels},
          {"options", row.options},
          {"from_source", row.from_source},
          {"count", row.count},
          {"failures", row.failures},
          {"total_ns", row.total.count()}};
}

Json launch_json(const auto& row) {
  return {{"kernel", row.kernel},
          {"global", row.shape.global.empty() ? Json("various") : Json(row.shape.global)},
          {"offset", row.shape.offset},
          {"local", row.shape.local},
          {"reason", text_or_null(row.reason)}};
}

Json summary_json(const TraceSummary& summary) {
  const auto& [status, signal, elapsed] = summary.ending;
  const auto device_json = [](const TraceSummary::Device& device) -> Json {
    return {{"name", device.name},
            {"busy_ns", device.busy.count()},
            {"idle_ns", device.idle.count()},
            {"estimated", device.is_estimated}};
  };
  const auto hint_json = [](const TraceSummary::Hint& hint) -> Json {
    return {{"kind", hint.kind}, {"message", hint.message}};
  };
  Json json{{"format", "trace"},
            {"format_version", trace_format_version},
            {"version", version()},
            {"date", fmt::format("{:%FT%T}+00:00", fmt::gmtime(std::time(nullptr)))},
            {"command", summary.command},
            {"exit_status", signal == 0 ? Json(status) : Json()},
            {"signal", signal != 0 ? Json(signal) : Json()},
            {"elapsed_ns", elapsed.count()},
            {"preloaded", summary.is_preloaded},
            {"processes", summary.processes},
            {"devices", json_rows(summary.devices, device_json)},
            {"kernels", json_rows(summary.kernels, kernel_json)},
            {"transfers", json_rows(summary.transfers, transfer_json)},
            {"builds", json_rows(summary.builds, builds_json)},
            {"hints", json_rows(summary.hints, hint_json)},
            {"warnings", summary.warnings}};
  if (summary.captures) {
    json["captures"] = json_rows(*summary.captures, [](const TraceSummary::Captured& row) {
      auto launch = launch_json(row);
      launch["spec"] = text_or_null(row.spec);
      launch["macros"] = settings_to_json(row.macros);
      return launch;
    });
  }
  if (summary.changes) {
    json["changes"] = json_rows(*summary.changes, [](const TraceSummary::Change& row) {
      auto launch = launch_json(row);
      launch["changed_launches"] = row.launches;
      launch["tuned_local"] = row.tuned_local;
      launch["tuned_global"] = row.tuned_global;
      launch["parameters"] = settings_to_json(row.parameters);
      return launch;
    });
  }
  return json;
}

}  // namespace

std::string trace_file_text(const Recording& recording, const TraceSummary& summary) {
  auto json = summary_json(summary);
  json["dropped_events"] = recording.dropped_spans;
  // The events come first: some viewers tell the format from the start of the file.
  std::string text = "{\"traceEvents\": [\n";
  text.reserve(160 * recording.spans.size());
  append_timeline(text, recording);
  text += "\n],\n\"displayTimeUnit\": \"ns\",\n\"clgauge\": " + dump_readable(json) + "}\n";
  return text;
}

}  // namespace clgauge
