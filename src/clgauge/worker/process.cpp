#include "clgauge/worker/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <sstream>
#include <thread>

#include "clgauge/core/error.hpp"
#include "clgauge/core/files.hpp"

namespace clgauge {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (auto& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Process::Process(Command command) {
  for (char** variable = environ; *variable != nullptr; ++variable)
    command.environment.emplace_back(*variable);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (command.silent) posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  for (const auto& [ours, theirs] : command.descriptors)
    posix_spawn_file_actions_adddup2(&actions, ours, theirs);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT);
  sigaddset(&blocked, SIGTERM);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  const int error =
      posix_spawn(&id_, command.executable.c_str(), &actions, &attributes,
                  pointers_to(command.arguments).data(), pointers_to(command.environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw Error(fmt::format("{} cannot be started: {}", command.arguments.front(), std::strerror(error)));
}

std::string Process::stop(Seconds patience) {
  if (!ending_.empty()) return ending_;
  const auto start = std::chrono::steady_clock::now();
  int status = 0;
  while (::waitpid(id_, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() - start >= patience) ::kill(id_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return ending_ = WIFSIGNALED(status)
                       ? fmt::format("signal {} ({})", WTERMSIG(status), ::strsignal(WTERMSIG(status)))
                       : fmt::format("exit status {}", WEXITSTATUS(status));
}

// The link names the running image, even if a build has since replaced the file.
Process::Command own_command() {
  Process::Command command{.executable = "/proc/self/exe", .arguments = {}};
  std::istringstream words(read_file("/proc/self/cmdline", 64U << 20U));
  for (std::string word; std::getline(words, word, '\0');) command.arguments.push_back(word);
  return command;
}

void replace_this_process(Process::Command& command) {
  ::execv(command.executable.c_str(), pointers_to(command.arguments).data());
}

}  // namespace clgauge
