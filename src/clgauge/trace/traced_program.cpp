#include "clgauge/trace/traced_program.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clgauge/core/descriptor.hpp"
#include "clgauge/core/error.hpp"
#include "clgauge/core/terminal.hpp"
#include "clgauge/core/text.hpp"

namespace clgauge {
namespace {

bool is_executable_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

[[noreturn]] void become(const std::filesystem::path& executable, std::vector<std::string>& command) {
  std::vector<char*> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  ::execvp(executable.c_str(), words.data());
  print_notice(fmt::format("error: {} cannot be started: {}.", executable.string(), last_system_error()));
  ::_exit(126);
}

}  // namespace

std::filesystem::path find_executable(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (is_executable_file(name)) return name;
    throw InputError(name + ": is not an executable file. Check its path and its permissions.");
  }
  const char* const path = std::getenv("PATH");
  for (const std::filesystem::path folder : split(path != nullptr ? path : "/bin:/usr/bin", ":")) {
    if (is_executable_file(folder / name)) return folder / name;
  }
  throw InputError(
      fmt::format("{0}: there is no such program on PATH. For one in this folder, write ./{0}.", name));
}

TracedProgram::TracedProgram(const std::filesystem::path& executable, std::vector<std::string> command,
                             const std::map<std::string, std::string>& environment) {
  sigemptyset(&awaited_);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
    sigaddset(&awaited_, signal);
  sigset_t inherited_mask;
  ::sigprocmask(SIG_BLOCK, &awaited_, &inherited_mask);
  const auto inherited_handler = std::signal(SIGCHLD, SIG_DFL);
  // Forking is safe: this process has one thread, and never opens a device.
  id_ = ::fork();
  if (id_ < 0)
    throw Error(fmt::format("{} cannot be started: {}.", executable.string(), last_system_error()));
  if (id_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const auto& [name, value] : environment) ::setenv(name.c_str(), value.c_str(), 1);
  std::signal(SIGCHLD, inherited_handler);
  ::sigprocmask(SIG_SETMASK, &inherited_mask, nullptr);
  become(executable, command);
}

Ending TracedProgram::wait(const std::function<void()>& poll) {
  constexpr timespec interval{.tv_sec = 0, .tv_nsec = 10'000'000};
  int status = 0;
  while (::waitpid(id_, &status, WNOHANG) == 0) {
    poll();
    siginfo_t arrival{};
    const int signal = ::sigtimedwait(&awaited_, &arrival, &interval);
    // What the keyboard or the program itself sends goes to the whole group, and has reached it already.
    const bool is_ours_alone = (arrival.si_code != SI_KERNEL || signal == SIGHUP) && arrival.si_pid != id_;
    if (signal > 0 && signal != SIGCHLD && is_ours_alone) ::kill(id_, signal);
  }
  const Ending ending{.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                      .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                      .elapsed = std::chrono::steady_clock::now() - start_};
  poll();
  return ending;
}

int end_like(const Ending& ending) {
  if (ending.signal == 0) return ending.status;
  // Our core would replace the program's.
  ::prctl(PR_SET_DUMPABLE, 0);
  std::signal(ending.signal, SIG_DFL);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, ending.signal);
  ::sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  std::raise(ending.signal);
  return 128 + ending.signal;
}

}  // namespace clgauge
