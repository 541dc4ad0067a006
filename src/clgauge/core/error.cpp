#include "clgauge/core/error.hpp"

#include <filesystem>

namespace clgauge {

std::string to_string(SourceLocation where) {
  return std::filesystem::path(where.file).filename().string() + ':' + std::to_string(where.line);
}

}  // namespace clgauge
