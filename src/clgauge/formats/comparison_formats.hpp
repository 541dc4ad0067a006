#pragma once

#include <array>
#include <string>
#include <string_view>

#include "clgauge/render/text/comparison_text.hpp"

namespace clgauge {

// A format's name and its files' extension. Each has a function comparison_as_NAME, in a file of its own.
#define CLGAUGE_COMPARISON_FORMATS(X) \
  X(table, ".txt")                    \
  X(markdown, ".md")                  \
  X(json, ".json")                    \
  X(junit, ".xml")                    \
  X(csv, ".csv")

#define CLGAUGE_DECLARE(name, extension) std::string comparison_as_##name(const Comparison& comparison);
CLGAUGE_COMPARISON_FORMATS(CLGAUGE_DECLARE)
#undef CLGAUGE_DECLARE

struct ComparisonFormat {
  std::string_view name;
  std::string_view extension;
  std::string (*render)(const Comparison&);
};

#define CLGAUGE_ENTRY(name, extension) ComparisonFormat{#name, extension, comparison_as_##name},
inline constexpr std::array comparison_formats{CLGAUGE_COMPARISON_FORMATS(CLGAUGE_ENTRY)};
#undef CLGAUGE_ENTRY

}  // namespace clgauge
