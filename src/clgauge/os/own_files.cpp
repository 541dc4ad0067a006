#include "clgauge/os/own_files.hpp"

namespace clgauge {

std::filesystem::path own_library(const std::string& name) {
  const auto home = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  if (std::filesystem::exists(home / name)) return home / name;
  return (home / CLGAUGE_LIBRARY_FOLDER / name).lexically_normal();
}

}  // namespace clgauge
