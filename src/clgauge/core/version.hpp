#pragma once

#include <string_view>

namespace clgauge {

/// "0.1.0"
std::string_view version();

}  // namespace clgauge
