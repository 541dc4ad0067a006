#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

/// Leaves out the empty parts.
inline std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const auto& part : parts) {
    if (!part.empty()) text.append(text.empty() ? "" : separator).append(part);
  }
  return text;
}

}  // namespace clgauge
