#pragma once

#include <filesystem>
#include <string_view>

#include "clgauge/os/descriptor.hpp"

namespace clgauge {

/// A new folder that is removed with all that it holds. If its process is killed, the next one to be made
/// in the same place removes it. The constructors throw InputError.
class TemporaryFolder {
 public:
  /// Under TMPDIR.
  TemporaryFolder();
  /// An error's message ends in `remedy`.
  TemporaryFolder(const std::filesystem::path& parent, std::string_view remedy);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Absolute.
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

}  // namespace clgauge
