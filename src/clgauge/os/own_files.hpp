#pragma once

#include <filesystem>
#include <string>

namespace clgauge {

/// One of the libraries that the program loads: beside it in a build folder, and otherwise where it would be
/// installed, whether or not it is there.
std::filesystem::path own_library(const std::string& name);

}  // namespace clgauge
