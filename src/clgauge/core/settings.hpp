#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace clgauge {

/// The value of a size or of a `-D` parameter. Sizes are numbers.
using Setting = std::variant<std::int64_t, double, std::string>;

/// Named values, in the order in which the spec lists them.
using Settings = std::vector<std::pair<std::string, Setting>>;

/// As the compiler sees it: a double keeps its decimal point, and a string has no quotes.
std::string to_string(const Setting& setting);
/// Nothing for a word.
std::optional<double> number_in(const Setting& setting);
/// "TILE=16 ROWS=4"
std::string to_string(const Settings& settings);
/// "-DTILE=16 -DROWS=4"
std::string build_options(const Settings& parameters);

/// Null if there is none of that name.
const Setting* find_setting(const Settings& settings, const std::string& name);

}  // namespace clgauge
