#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "clgauge/core/device_info.hpp"
#include "clgauge/core/local_size.hpp"
#include "clgauge/core/measurement.hpp"
#include "clgauge/core/settings.hpp"

// The plain data of core/, as it stands in every file and message.

namespace clgauge {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8, as in a driver's log, become U+FFFD.
std::string dump_compact(const Json& json);
/// Indented, but with each array of numbers, and each object in an array of flat objects, on one line.
std::string dump_readable(const Json& json);

void to_json(Json& json, const Extent& extent);
void from_json(const Json& json, Extent& extent);
/// An array, "driver" or "heuristic".
void to_json(Json& json, const LocalSize& local);
void from_json(const Json& json, LocalSize& local);
void to_json(Json& json, Status status);
void from_json(const Json& json, Status& status);
void to_json(Json& json, const DeviceInfo& device);
void from_json(const Json& json, DeviceInfo& device);
void to_json(Json& json, const Measurement& measurement);
void from_json(const Json& json, Measurement& measurement);

Json settings_to_json(const Settings& settings);
Settings settings_from_json(const Json& json);

}  // namespace clgauge
