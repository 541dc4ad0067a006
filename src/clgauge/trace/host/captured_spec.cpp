#include "clgauge/trace/host/captured_spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "clgauge/core/error.hpp"
#include "clgauge/core/scalars.hpp"
#include "clgauge/device/image_formats.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/results/json.hpp"
#include "clgauge/spec/limits.hpp"
#include "clgauge/spec/workload.hpp"
#include "clgauge/trace/host/captured_name.hpp"

namespace clgauge {
namespace fs = std::filesystem;
namespace {

using CapturedKind = layer::ArgumentRecord::Kind;

bool same_content(const fs::path& first, const fs::path& second) {
  std::ifstream one(first, std::ios::binary);
  std::ifstream other(second, std::ios::binary);
  return std::equal(std::istreambuf_iterator<char>(one), {}, std::istreambuf_iterator<char>(other), {});
}

/// Nothing for a struct, and for what JSON has no number for.
std::optional<Json> value_as_numbers(const Recording::Argument& argument) {
  const auto type = argument.record.type;
  if (!argument.record.has_type || argument.value.size() != type.size()) return std::nullopt;
  auto lanes = Json::array();
  for (std::size_t lane = 0; lane < type.lanes; ++lane) {
    lanes.push_back(visit_scalar(type.scalar, [&]<class T>(T) -> Json {
      using Number = std::conditional_t<std::is_integral_v<T>, T, double>;
      return static_cast<Number>(load_scalar<T>(std::as_bytes(std::span(argument.value)), lane));
    }));
    if (!std::isfinite(lanes.back().get<double>())) return std::nullopt;
  }
  return type.lanes == 1 ? lanes[0] : lanes;
}

/// Nothing where the spec fixes the local size.
Json baseline_of(const Recording::KernelLaunch& launch) {
  const auto& local = launch.shape.local;
  if (local.empty()) return {{"local", "driver"}};
  return launch.note(layer::NoteRecord::Topic::keeps_local_size) ? Json() : Json{{"local", local}};
}

/// The files that the spec reads. Nothing if it has been edited.
std::optional<std::vector<fs::path>> inputs_if_as_captured(const fs::path& file,
                                                           const Recording::KernelLaunch& launch) try {
  const auto workload = load_workloads(file).front();
  // The fingerprint leaves out comments, and keys such as "bytes".
  const std::set<std::string> captured_keys{"format_version", "name",     "source", "kernel", "options",
                                            "global",         "offset",   "local",  "args",   "rtol",
                                            "atol",           "baseline", "traced"};
  const auto json = Json::parse(read_text(file, max_spec_bytes), nullptr, false);
  if (json.is_discarded() || json.value("baseline", baseline_of(launch)) != baseline_of(launch))
    return std::nullopt;
  for (const auto& member : json.items()) {
    if (!captured_keys.contains(member.key())) return std::nullopt;
  }
  const auto name = CapturedName::parse(launch.kernel, workload.spec_name());
  const bool is_unchanged = name && fmt::format("{:016x}", workload.fingerprint()).starts_with(name->check) &&
                            workload.space().first().empty();
  return is_unchanged ? std::optional(workload.input_files()) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

void add_image_keys(Json& json, const layer::ArgumentRecord& record) {
  std::vector<std::size_t> sizes(record.image.begin(), record.image.end());
  if (record.is_array) {
    json["layers"] = sizes.back();
    sizes.pop_back();
  }
  json["image"] = sizes;
  const auto& type = channel_types.at(record.channel_type);
  json["channels"] = channel_orders.at(record.channel_order).name;
  if (type.is_normalized) json["normalized"] = true;
  if (!type.packing.empty()) json["packed"] = type.packing;
}

Json uniform_value_of(const layer::Content& content, ScalarType scalar) {
  return is_floating(scalar) ? Json(content.value) : Json(static_cast<std::int64_t>(content.value));
}

struct SpecWriter {
  Json argument_json(std::size_t index) const {
    const auto& argument = launch.arguments[index];
    const auto& record = argument.record;
    Json json{{"name", argument.name}, {"type", to_string(record.type)}};
    switch (record.kind) {
      case CapturedKind::value:
        if (const auto numbers = value_as_numbers(argument)) {
          json["value"] = *numbers;
        } else {
          const std::vector<unsigned char> bytes(argument.value.begin(), argument.value.end());
          json["type"] = "bytes";
          json["value"] = fmt::format("{:02x}", fmt::join(bytes, ""));
        }
        break;
      case CapturedKind::local_memory:
        json["local"] = captured_element_count(record);
        break;
      case CapturedKind::null:
        json["type"] = "null";
        break;
      case CapturedKind::alias:
        json["alias"] = launch.arguments.at(record.owner).name;
        if (record.offset != 0) json["offset"] = record.offset;
        break;
      case CapturedKind::sampler: {
        constexpr std::array modes{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
        json["type"] = "sampler";
        json["value"] = {{"normalized", record.normalized},
                         {"addressing", modes.at(record.addressing)},
                         {"filter", record.linear ? "linear" : "nearest"}};
        break;
      }
      case CapturedKind::buffer:
      case CapturedKind::image:
        add_memory(json, index);
    }
    return json;
  }

  void add_memory(Json& json, std::size_t index) const {
    const auto& record = launch.arguments[index].record;
    const auto& [before, after] = std::tie(record.before, record.after);
    if (record.image.empty()) {
      json["count"] = captured_element_count(record);
    } else {
      add_image_keys(json, record);
    }
    json["access"] = before.key == after.key ? "in" : "inout";
    json["fill"] = before.is_uniform ? uniform_value_of(before, record.type.scalar)
                                     : Json(contents.save(record, before));
    if (before.key == after.key) return;
    json["expect"] = after.is_uniform ? Json{{"each", uniform_value_of(after, record.type.scalar)}}
                                      : Json(contents.save(record, after));
  }

  Json spec_json() const {
    const auto& [global, offset, local] = launch.shape;
    Json spec{
        {"format_version", 1}, {"name", stem}, {"source", stem + "/source.cl"}, {"kernel", launch.kernel}};
    if (const auto options = *launch.note(layer::NoteRecord::Topic::captured); !options.empty())
      spec["options"] = options;
    spec["global"] = global;
    if (!offset.empty()) spec["offset"] = offset;
    const auto baseline = baseline_of(launch);
    baseline.is_null() ? spec["local"] = local : spec["baseline"] = baseline;
    if (launch.own_median.count() > 0)
      spec["traced"] = {{"device", launch.identity.full_name()}, {"time_ns", launch.own_median.count()}};
    spec["args"] = Json::array();
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) spec["args"].push_back(argument_json(i));
    // The program's output must not change at all.
    spec["rtol"] = spec["atol"] = 0;
    return spec;
  }

  const Recording::KernelLaunch& launch;
  ContentFiles& contents;
  std::string stem;
};

}  // namespace

Compilation CapturedFiles::compilation(const Recording::KernelLaunch& launch) const {
  return {read_file(source(), max_source_bytes),
          launch.note(layer::NoteRecord::Topic::captured).value_or("")};
}

CapturedFiles write_captured_spec(layer::Key key, const Recording::KernelLaunch& launch,
                                  const fs::path& snapshot, const fs::path& folder, ContentFiles& contents) {
  const SpecWriter writer{launch, contents, fmt::format("{:.200}-{:08x}", launch.kernel, key >> 32U)};
  CapturedFiles files{folder / (writer.stem + ".json")};
  const auto keep = [](const fs::path& edited) {
    throw InputError(edited.string() +
                     " has been edited, and is kept. Remove it, or capture into another folder");
  };
  if (fs::exists(files.spec)) {
    const auto inputs = inputs_if_as_captured(files.spec, launch);
    inputs ? contents.note_replaced(*inputs) : keep(files.spec);
    fs::remove(files.recipe_spec());
  } else if (fs::exists(files.source()) && !same_content(files.source(), snapshot / "source.cl")) {
    keep(files.source());  // The spec may have been renamed, and still use it.
  }
  fs::create_directory(files.own_folder());
  fs::rename(snapshot / "source.cl", files.source());
  auto spec = writer.spec_json();
  const auto fingerprint = parse_workloads(dump_readable(spec), files.spec).front().fingerprint();
  spec["name"] = CapturedName{key, fmt::format("{:016x}", fingerprint)}.text(launch.kernel);
  write_file(files.spec, dump_readable(spec));
  return files;
}

}  // namespace clgauge
