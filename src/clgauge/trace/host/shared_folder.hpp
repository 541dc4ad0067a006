#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "clgauge/os/temporary_folder.hpp"
#include "clgauge/trace/host/recording.hpp"
#include "clgauge/trace/wire/ring.hpp"

namespace clgauge {

/// The command's end of the folder through which it talks with the layer.
class SharedFolder {
 public:
  SharedFolder();

  const std::filesystem::path& path() const { return folder_.path(); }
  /// Takes what all processes have written since the last call.
  void drain(Recording& recording);
  /// Of what the last drain may have missed.
  std::vector<std::string> warnings() const;

 private:
  struct Writer {
    /// Null while its file is being made.
    std::shared_ptr<layer::Ring> ring;
    int id = 0;
    std::size_t process = 0;
  };

  TemporaryFolder folder_;
  std::map<std::filesystem::path, Writer> writers_;
  std::size_t incomplete_ = 0;
};

}  // namespace clgauge
