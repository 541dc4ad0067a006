#include "clgauge/results/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

bool is_flat(const Json& json) {
  return std::ranges::none_of(json, [](const Json& child) { return child.is_structured(); });
}

bool fits_one_line(const Json& json, bool in_array) {
  if (!json.is_structured() || json.empty()) return true;
  if (json.is_array()) return is_flat(json) && (!json.front().is_string() || json.size() == 1);
  return in_array && std::ranges::all_of(
                         json, [](const Json& child) { return !child.is_structured() || is_flat(child); });
}

void append_readable(std::string& text, const Json& json, const std::string& indent, bool in_array) {
  if (fits_one_line(json, in_array)) {
    text += dump_compact(json);
    return;
  }
  const auto inner = indent + "  ";
  const char* separator = json.is_array() ? "[\n" : "{\n";
  for (const auto& child : json.items()) {
    text += std::exchange(separator, ",\n") + inner;
    if (json.is_object()) text += dump_compact(child.key()) + ": ";
    append_readable(text, child.value(), inner, json.is_array());
  }
  text += '\n' + indent + (json.is_array() ? ']' : '}');
}

/// Calls `visit` with each plain field's key and member, so that reading and writing cannot drift apart.
void visit_device_fields(auto& device, const auto& visit) {
  visit("name", device.name);
  visit("board_name", device.board_name);
  visit("vendor", device.vendor);
  visit("platform", device.platform);
  visit("driver", device.driver);
  visit("index", device.index);
  visit("platform_index", device.platform_index);
  visit("index_in_platform", device.index_in_platform);
  visit("opencl_version", device.opencl_version);
  visit("opencl_c_version", device.opencl_c_version);
  visit("pci_address", device.pci_address);
  visit("available", device.available);
  visit("has_compiler", device.has_compiler);
  visit("compute_units", device.compute_units);
  visit("clock_mhz", device.clock_mhz);
  visit("float_vector_width", device.float_vector_width);
  visit("global_memory_bytes", device.global_memory_bytes);
  visit("local_memory_bytes", device.local_memory_bytes);
  visit("cache_bytes", device.cache_bytes);
  visit("max_allocation_bytes", device.max_allocation_bytes);
  visit("buffer_alignment_bytes", device.buffer_alignment_bytes);
  visit("shares_host_memory", device.shares_host_memory);
  visit("has_images", device.has_images);
  visit("max_group_size", device.max_group_size);
  visit("max_group_extent", device.max_group_extent);
  visit("svm_coarse_grain_buffer", device.svm.coarse_grain_buffer);
  visit("svm_fine_grain_buffer", device.svm.fine_grain_buffer);
  visit("svm_fine_grain_system", device.svm.fine_grain_system);
  visit("svm_atomics", device.svm.atomics);
  visit("extensions", device.extensions);
}

/// Most samples are whole nanoseconds, and there are many.
Json sample_to_json(Nanoseconds sample) {
  const double count = sample.count();
  const bool is_whole = count == std::floor(count) && std::abs(count) < 0x1p63;
  return is_whole ? Json(static_cast<std::int64_t>(count)) : Json(count);
}

}  // namespace

std::string dump_compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string dump_readable(const Json& json) {
  std::string text;
  append_readable(text, json, "", false);
  return text + '\n';
}

void to_json(Json& json, const Extent& extent) {
  json = extent.empty() ? Json() : Json(std::vector(extent.begin(), extent.end()));
}

void from_json(const Json& json, Extent& extent) {
  extent = json.is_null() ? Extent() : Extent::from(json.get<std::vector<std::size_t>>());
}

void to_json(Json& json, const LocalSize& local) {
  json = local.choice == LocalSize::Choice::fixed ? Json(local.extent) : Json(to_string(local));
}

void from_json(const Json& json, LocalSize& local) {
  local = json == "driver"      ? LocalSize::driver()
          : json == "heuristic" ? LocalSize()
                                : LocalSize(json.get<Extent>());
}

void to_json(Json& json, Status status) { json = to_string(status); }
void from_json(const Json& json, Status& status) { status = enum_named(json, Status::timeout); }

void to_json(Json& json, const DeviceInfo& device) {
  json = {{"name", device.name}, {"type", to_string(device.type)}};
  visit_device_fields(device, [&](const char* key, const auto& member) { json[key] = member; });
  json["timer_resolution_ns"] = device.timer_resolution.count();
}

void from_json(const Json& json, DeviceInfo& device) {
  device.type = enum_named(json.at("type"), DeviceType::other);
  visit_device_fields(device, [&](const std::string& key, auto& member) {
    // As in DeviceIdentity, these may be unknown.
    const bool may_lack = key == "board_name" || key == "compute_units" || key == "global_memory_bytes";
    if (!may_lack || json.contains(key)) json.at(key).get_to(member);
  });
  device.timer_resolution = std::chrono::nanoseconds(json.at("timer_resolution_ns").get<std::int64_t>());
}

void to_json(Json& json, const Measurement& measurement) {
  json = {{"status", measurement.status}};
  if (!measurement.ok()) {
    json["message"] = measurement.message;
    json["time_ns"] = nullptr;
    return;
  }
  json["time_ns"] = measurement.median.count();
  if (measurement.quantile != 0.5) json["quantile"] = measurement.quantile;
  json["interval_ns"] = {measurement.low.count(), measurement.high.count()};
  json["min_ns"] = measurement.minimum.count();
  json["spread"] = measurement.spread;
  json["host_ns"] = measurement.host_median.count();
  json["clock"] = measurement.clock == Clock::device ? "device" : "host";
  json["verified"] = measurement.verified;
  json["warnings"] = measurement.warnings;
  auto& samples = json["samples_ns"] = Json::array();
  for (const auto sample : measurement.samples) samples.push_back(sample_to_json(sample));
}

void from_json(const Json& json, Measurement& measurement) {
  measurement = Measurement::failure(json.at("status"), json.value("message", ""));
  if (!measurement.ok()) return;
  const auto time = [](const Json& count) { return Nanoseconds(count.get<double>()); };
  measurement.median = time(json.at("time_ns"));
  measurement.quantile = json.value("quantile", 0.5);
  measurement.low = time(json.at("interval_ns").at(0));
  measurement.high = time(json.at("interval_ns").at(1));
  measurement.minimum = time(json.at("min_ns"));
  measurement.spread = json.at("spread");
  measurement.host_median = time(json.at("host_ns"));
  measurement.clock = json.at("clock") == "device" ? Clock::device : Clock::host;
  measurement.verified = json.at("verified");
  json.at("warnings").get_to(measurement.warnings);
  for (const auto& sample : json.at("samples_ns")) measurement.samples.push_back(time(sample));
}

void to_json(Json& json, const KernelResources& resources) {
  json = Json::object();
  if (resources.registers) json["registers"] = *resources.registers;
  if (resources.spill_bytes) json["spill_bytes"] = *resources.spill_bytes;
  json.update({{"private_bytes", resources.private_bytes}, {"local_bytes", resources.local_bytes}});
}

void from_json(const Json& json, KernelResources& resources) {
  resources = {.private_bytes = json.at("private_bytes"), .local_bytes = json.at("local_bytes")};
  if (json.contains("registers")) resources.registers = json.at("registers").get<std::size_t>();
  if (json.contains("spill_bytes")) resources.spill_bytes = json.at("spill_bytes").get<std::size_t>();
}

void to_json(Json& json, const StepResult& step) {
  json = {{"name", step.name}, {"local", step.local}, {"launches", step.launches}};
  if (step.local_is_open) json["local_is_open"] = true;
  if (step.time.count() > 0) json["time_ns"] = step.time.count();
}

void from_json(const Json& json, StepResult& step) {
  step = {json.at("name"), json.at("local").get<Extent>(), json.value("local_is_open", false),
          json.at("launches"), Nanoseconds(json.value("time_ns", 0.0))};
  if (step.local.total() == 0) throw InputError("a step has a local size of 0");
}

Json settings_to_json(const Settings& settings) {
  auto json = Json::object();
  for (const auto& [name, setting] : settings)
    json[name] = std::visit([](const auto& value) { return Json(value); }, setting);
  return json;
}

Settings settings_from_json(const Json& json) {
  Settings settings;
  for (const auto& [name, value] : json.get_ref<const Json::object_t&>()) {
    if (value.is_number_integer()) {
      settings.emplace_back(name, value.get<std::int64_t>());
    } else if (value.is_number()) {
      settings.emplace_back(name, value.get<double>());
    } else {
      settings.emplace_back(name, value.get<std::string>());
    }
  }
  return settings;
}

void read_or_refuse(const std::string& file, std::string_view writer,
                    const std::function<void(std::string& place)>& read) {
  std::string place;
  try {
    read(place);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}{:.200}. Give a file that clgauge {} wrote.", file, place,
                                 printable(cause_of(error)), writer));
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

}  // namespace clgauge
