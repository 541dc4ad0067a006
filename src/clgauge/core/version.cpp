#include "clgauge/core/version.hpp"

namespace clgauge {

std::string_view version() { return CLGAUGE_VERSION; }

}  // namespace clgauge
