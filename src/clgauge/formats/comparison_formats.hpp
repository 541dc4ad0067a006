#pragma once

#include <array>
#include <string>
#include <string_view>

#include "clgauge/render/text/comparison_text.hpp"

namespace clgauge {

std::string comparison_as_json(const Comparison& comparison);
std::string comparison_as_junit(const Comparison& comparison);
std::string comparison_as_csv(const Comparison& comparison);

struct ComparisonFormat {
  std::string_view name;
  std::string_view extension;
  std::string (*render)(const Comparison&);
};

inline constexpr std::array comparison_formats{ComparisonFormat{"table", ".txt", comparison_as_table},
                                               ComparisonFormat{"markdown", ".md", comparison_as_markdown},
                                               ComparisonFormat{"json", ".json", comparison_as_json},
                                               ComparisonFormat{"junit", ".xml", comparison_as_junit},
                                               ComparisonFormat{"csv", ".csv", comparison_as_csv}};

}  // namespace clgauge
