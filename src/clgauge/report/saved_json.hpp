#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "clgauge/results/json.hpp"

// Reading our own JSON so that an error names its place.

namespace clgauge {

/// Makes whatever `read` throws an InputError with the file, the place that it last set, and the remedy.
/// `writer` is the subcommand that writes such files.
void read_or_refuse(const std::string& file, std::string_view writer,
                    const std::function<void(std::string& place)>& read);

void require_first_version(const Json& json);

/// For each element of the array under `key`, sets `place` and calls `read`.
void for_each_in(const Json& json, const char* key, std::string& place,
                 const std::function<void(const Json&)>& read);

}  // namespace clgauge
