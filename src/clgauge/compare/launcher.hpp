#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/os/process.hpp"
#include "clgauge/os/temporary_folder.hpp"

namespace clgauge {

/// Runs other people's programs, one at a time. Each ends when we do.
class Launcher {
 public:
  /// `device` becomes their CLGAUGE_DEVICE, unless it is empty.
  Launcher(std::string device, Seconds timeout);

  struct Ending {
    /// Unless it exited with 0: how it ended, and the last that it said.
    std::optional<std::string> failure;
    std::string output;
    std::string errors;
    bool timed_out = false;
  };

  struct Call {
    /// The first is the program's path, from our working folder. No shell sees them.
    std::vector<std::string> words;
    std::filesystem::path working_folder;
    std::map<std::string, std::string> environment{};
    /// Called every few milliseconds while it runs.
    std::function<void()> poll = [] {};
  };

  /// Throws Interrupted after Ctrl-C.
  Ending run(const Call& call) const;

  /// A folder for the programs' files, which goes with this object.
  const std::filesystem::path& scratch() const { return scratch_.path(); }

 private:
  /// Nothing after the timeout.
  std::optional<ProcessStatus> run_to_end(const Call& call) const;

  std::string device_;
  Seconds timeout_;
  TemporaryFolder scratch_;
};

}  // namespace clgauge
