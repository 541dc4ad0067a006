#pragma once

#include <string>
#include <string_view>

// A chart is laid out before any font is known, so text gets the room that the widest common one needs.

namespace clgauge::page {

/// The size of a chart's ordinary text, in pixels.
inline constexpr double font_size = 11.5;
inline constexpr double line_height = 15;

double text_width(std::string_view text);

/// With an ellipsis in the middle if it is too wide, since names of benchmarks often differ at the end.
std::string fitted(std::string_view text, double room);

}  // namespace clgauge::page
