#include "clgauge/os/temporary_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>

#include "clgauge/core/error.hpp"

namespace clgauge {
namespace {

// temp_directory_path() would refuse a missing folder without naming the remedy.
std::filesystem::path temporary_root() {
  const char* const chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

/// It has the host's name, since a lock on a shared disk may not show on other machines.
std::string temporary_prefix() {
  utsname system{};
  ::uname(&system);
  return fmt::format(".clgauge-{}-", system.nodename);
}

Descriptor open_folder(const std::filesystem::path& path) {
  return open_file(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
}

/// Linux frees a lock when its process dies, so a folder that can be locked has lost its owner.
void remove_abandoned_folders(const std::filesystem::path& parent, const std::string& prefix) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(parent, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (!entry->path().filename().string().starts_with(prefix)) continue;
    const auto folder = open_folder(*entry);
    struct stat facts {};
    if (std::error_code ignored; ::fstat(folder.number(), &facts) == 0 && facts.st_uid == ::geteuid() &&
                                 ::flock(folder.number(), LOCK_EX | LOCK_NB) == 0)
      std::filesystem::remove_all(*entry, ignored);
  }
}

}  // namespace

TemporaryFolder::TemporaryFolder() : TemporaryFolder(temporary_root(), "Set TMPDIR to a writable folder.") {}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent, std::string_view remedy) {
  const auto prefix = temporary_prefix();
  remove_abandoned_folders(parent, prefix);
  // Until the folder is locked, another run may take it for abandoned.
  while (path_.empty() || !std::filesystem::exists(path_)) {
    auto name = (std::filesystem::absolute(parent) / (prefix + "XXXXXX")).string();
    if (::mkdtemp(name.data()) == nullptr)
      throw InputError(
          fmt::format("{}: cannot be written: {}. {}", parent.string(), last_system_error(), remedy));
    path_ = name;
    lock_ = open_folder(path_);
    ::flock(lock_.number(), LOCK_EX);
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace clgauge
