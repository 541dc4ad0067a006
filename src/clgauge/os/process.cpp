#include "clgauge/os/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <sstream>
#include <thread>

#include "clgauge/core/error.hpp"
#include "clgauge/os/descriptor.hpp"
#include "clgauge/os/files.hpp"

namespace clgauge {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> variables;
  for (char** ours = environ; *ours != nullptr; ++ours) {
    if (!changes.contains({*ours, std::strcspn(*ours, "=")})) variables.emplace_back(*ours);
  }
  for (const auto& [name, value] : changes) variables.push_back(fmt::format("{}={}", name, value));
  return variables;
}

/// The child's half. Returns, with errno set, only if it fails.
void become(const Process::Command& command, pid_t parent, char* const* arguments, char* const* variables) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) return;
  if (command.in_own_group) ::setpgid(0, 0);
  for (const auto& [ours, theirs] : command.descriptors) {
    // Where the two are one, dup2() does nothing, and leaves FD_CLOEXEC set.
    if (::dup2(ours, theirs) < 0 || ::fcntl(theirs, F_SETFD, 0) < 0) return;
  }
  // Our handlers must not run here, in our memory. What we ignore, the child ignores too.
  for (int signal = 1; signal < NSIG; ++signal) {
    if (std::signal(signal, SIG_DFL) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  command.prepare();
  ::sigprocmask(SIG_SETMASK, &command.blocked_signals, nullptr);
  (command.like_a_shell ? ::execvpe : ::execve)(command.executable.c_str(), arguments, variables);
}

}  // namespace

std::string to_string(ProcessStatus status) {
  return status.signal != 0 ? fmt::format("signal {} ({})", status.signal, ::strsignal(status.signal))
                            : fmt::format("exit status {}", status.code);
}

sigset_t signal_set(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

void forbid_core_files() {
  const rlimit none{0, 0};
  ::setrlimit(RLIMIT_CORE, &none);
}

// fork() is not safe beside a live driver or MPI, and posix_spawn() cannot make a child die with its parent.
Process::Process(Command command) : has_own_group_(command.in_own_group) {
  auto environment = environment_with(command.environment);
  const auto arguments = pointers_to(command.arguments);
  const auto variables = pointers_to(environment);
  const pid_t parent = ::getpid();
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &usual);
  volatile int error = 0;
  const pid_t id = ::vfork();  // NOLINT(bugprone-unsafe-functions)
  if (id == 0) {
    become(command, parent, arguments.data(), variables.data());
    error = errno;
    ::_exit(126);
  }
  ::pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  if (id < 0) throw Error(fmt::format("{} cannot be started: {}.", arguments.front(), last_system_error()));
  id_ = id;
  if (error != 0) start_failure_ = std::strerror(error);
}

Process::~Process() {
  if (has_own_group_) ::kill(-id_, SIGKILL);
  stop(Seconds(0));
}

std::optional<ProcessStatus> Process::status() {
  if (int raw = 0; !status_ && ::waitpid(id_, &raw, WNOHANG) != 0)
    status_ = {WIFEXITED(raw) ? WEXITSTATUS(raw) : 0, WIFSIGNALED(raw) ? WTERMSIG(raw) : 0};
  return status_;
}

ProcessStatus Process::stop(Seconds patience) {
  const auto start = std::chrono::steady_clock::now();
  while (!status()) {
    if (std::chrono::steady_clock::now() - start >= patience) ::kill(id_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return *status_;
}

std::string output_of(const std::vector<std::string>& words) {
  Pipe pipe;
  const auto nowhere = open_file("/dev/null", O_WRONLY);
  const Process process(
      {.executable = words.front(),
       .arguments = words,
       .descriptors = {{pipe.writing.number(), STDOUT_FILENO}, {nowhere.number(), STDERR_FILENO}},
       .like_a_shell = true});
  pipe.writing = Descriptor();
  std::string output;
  while (pipe.reading.read_some(output) > 0) continue;
  return output;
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
