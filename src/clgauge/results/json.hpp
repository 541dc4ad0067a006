#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "clgauge/core/device_info.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/core/kernel_resources.hpp"
#include "clgauge/core/local_size.hpp"
#include "clgauge/core/measurement.hpp"
#include "clgauge/core/settings.hpp"
#include "clgauge/core/step_result.hpp"

// The plain data of core/, as it stands in every file and message, and reading it so that an error names its
// place.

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
void to_json(Json& json, const KernelResources& resources);
void from_json(const Json& json, KernelResources& resources);
void to_json(Json& json, const StepResult& step);
void from_json(const Json& json, StepResult& step);

Json settings_to_json(const Settings& settings);
Settings settings_from_json(const Json& json);

/// The enumerator up to `last` whose to_string() is `name`. Throws InputError.
template <class Enum>
Enum enum_named(const std::string& name, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (name == to_string(static_cast<Enum>(value))) return static_cast<Enum>(value);
  }
  throw InputError('"' + name + "\" is not a known name");
}

/// Makes whatever `read` throws an InputError with the file, the place that it last set, and the remedy.
/// `writer` is the subcommand that writes such files.
void read_or_refuse(const std::string& file, std::string_view writer,
                    const std::function<void(std::string& place)>& read);
void require_first_version(const Json& json);
/// For each element of the array under `key`, sets `place` and calls `read`.
void for_each_in(const Json& json, const char* key, std::string& place,
                 const std::function<void(const Json&)>& read);

}  // namespace clgauge
