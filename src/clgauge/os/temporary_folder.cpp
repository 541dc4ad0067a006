#include "clgauge/os/temporary_folder.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "clgauge/core/error.hpp"
#include "clgauge/os/descriptor.hpp"

namespace clgauge {
namespace {

// temp_directory_path() would refuse a missing folder without naming the remedy.
std::filesystem::path temporary_root() {
  const char* const chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

}  // namespace

TemporaryFolder::TemporaryFolder() : TemporaryFolder(temporary_root(), "Set TMPDIR to a writable folder.") {}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent, std::string_view remedy) {
  auto name = (std::filesystem::absolute(parent) / ".clgauge-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr)
    throw InputError(
        fmt::format("{}: cannot be written: {}. {}", parent.string(), last_system_error(), remedy));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace clgauge
