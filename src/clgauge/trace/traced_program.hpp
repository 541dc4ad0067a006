#pragma once

#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "clgauge/trace/summary.hpp"

namespace clgauge {

/// As a shell would. Throws InputError.
std::filesystem::path find_executable(const std::string& name);

/// A child that, unlike a worker, keeps our streams, signal settings and process group. From its start on,
/// signals that would end us are passed on to it.
class TracedProgram {
 public:
  TracedProgram(const std::filesystem::path& executable, std::vector<std::string> command,
                const std::map<std::string, std::string>& environment);

  /// Calls `poll` every few milliseconds, and once more after the end.
  Ending wait(const std::function<void()>& poll);

 private:
  pid_t id_ = 0;
  sigset_t awaited_{};
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Dies of the program's signal, so that a shell sees what it would have seen; otherwise returns its status.
int end_like(const Ending& ending);

}  // namespace clgauge
