#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>

namespace clgauge {

/// OpenCL C text, and where it came from.
struct Source {
  static Source from_file(const std::filesystem::path& path);
  static Source from_stream(std::istream& stream, const std::filesystem::path& name = "stream");
  static Source from_text(std::string text, const std::filesystem::path& name = "source");

  std::string text;
  /// Names the source in build logs. `#include "..."` looks in its folder first.
  std::filesystem::path name;
};

}  // namespace clgauge
