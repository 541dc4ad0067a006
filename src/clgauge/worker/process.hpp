#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "clgauge/core/measurement.hpp"

namespace clgauge {

/// A child process. It is spawned, since a copy of a process with a live driver is not safe to run.
/// It does not get Ctrl-C: the parent decides what becomes of it.
class Process {
 public:
  struct Command {
    std::filesystem::path executable;
    /// The first is the program's name.
    std::vector<std::string> arguments;
    /// "NAME=VALUE", on top of our own.
    std::vector<std::string> environment{};
    /// Ours, and its number in the child.
    std::vector<std::pair<int, int>> descriptors{};
    /// Otherwise both of its output streams go to our standard error.
    bool silent = false;
  };

  explicit Process(Command command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { stop(Seconds(0)); }

  /// Waits up to `patience` for the end, then kills. Says how it ended, as in "signal 11 (Segmentation
  /// fault)".
  std::string stop(Seconds patience);

 private:
  pid_t id_ = 0;
  std::string ending_;
};

/// This program, with the arguments that it was started with.
Process::Command own_command();

/// Takes only the executable and the arguments. Returns, with errno set, only if it fails.
void replace_this_process(Process::Command& command);

}  // namespace clgauge
