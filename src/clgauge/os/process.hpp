#pragma once

#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/core/measurement.hpp"

namespace clgauge {

/// How a process ended.
struct ProcessStatus {
  int code = 0;
  /// 0 unless one killed it.
  int signal = 0;

  bool ok() const { return code == 0 && signal == 0; }
};

/// "exit status 1", or "signal 11 (Segmentation fault)"
std::string to_string(ProcessStatus status);

sigset_t signal_set(std::initializer_list<int> signals);

/// For a process whose crash is a result, and no cause for a dump.
void forbid_core_files();

/// The patience for a process that has hung up, and whose driver may still be cleaning up.
inline constexpr Seconds time_to_exit{5};

/// A child process. It ends with this object, and Linux kills it if we die first.
class Process {
 public:
  struct Command {
    std::filesystem::path executable;
    /// The first is the program's name.
    std::vector<std::string> arguments;
    /// On top of our own.
    std::map<std::string, std::string> environment{};
    /// Ours, and its number in the child. They are assigned in this order.
    std::vector<std::pair<int, int>> descriptors{};
    sigset_t blocked_signals{};
    /// As a shell would: looks for the executable on PATH, and runs a script that has no "#!".
    bool like_a_shell = false;
    /// The keyboard's signals do not reach it, and its own children end with this object too.
    bool in_own_group = false;
    /// Runs in the child, which still shares our memory, so it may only make system calls.
    std::function<void()> prepare = [] {};
  };

  explicit Process(Command command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  /// Why the executable could not be started. The process has then ended with 126, as in a shell.
  const std::optional<std::string>& start_failure() const { return start_failure_; }

  /// Nothing while it runs.
  std::optional<ProcessStatus> status();
  /// Waits up to `patience` for the end, then kills.
  ProcessStatus stop(Seconds patience);

 private:
  pid_t id_ = 0;
  bool has_own_group_;
  std::optional<std::string> start_failure_;
  std::optional<ProcessStatus> status_;
};

/// What a program prints to standard output; empty if it is not installed. Its errors are dropped.
std::string output_of(const std::vector<std::string>& words);

/// This program, with the arguments that it was started with.
Process::Command own_command();

/// Takes only the executable and the arguments. Returns, with errno set, only if it fails.
void replace_this_process(Process::Command& command);

}  // namespace clgauge
