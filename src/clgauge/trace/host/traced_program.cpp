#include "clgauge/trace/host/traced_program.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

bool is_executable_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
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

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + '\'';
}

Ending run_traced_program(Process::Command command, const std::function<void()>& poll) {
  const auto start = std::chrono::steady_clock::now();
  const auto awaited = signal_set({SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM});
  ::sigprocmask(SIG_BLOCK, &awaited, &command.blocked_signals);
  // If we were started with SIGCHLD ignored, we would never learn the program's status.
  command.prepare = [inherited = std::signal(SIGCHLD, SIG_DFL)] { std::signal(SIGCHLD, inherited); };
  command.like_a_shell = true;
  Process program(command);
  if (const auto& failure = program.start_failure())
    print_notice(fmt::format("error: {} cannot be started: {}.", command.executable.string(), *failure));

  constexpr timespec interval{.tv_sec = 0, .tv_nsec = 10'000'000};
  while (!program.status()) {
    poll();
    siginfo_t arrival{};
    const int signal = ::sigtimedwait(&awaited, &arrival, &interval);
    // What the keyboard or the program itself sends goes to the whole group, and has reached it already.
    const bool is_ours_alone =
        (arrival.si_code != SI_KERNEL || signal == SIGHUP) && arrival.si_pid != program.id();
    if (signal > 0 && signal != SIGCHLD && is_ours_alone) ::kill(program.id(), signal);
  }
  const Ending ending{program.status()->code, program.status()->signal,
                      std::chrono::steady_clock::now() - start};
  poll();
  return ending;
}

int end_like(const Ending& ending) {
  if (ending.signal == 0) return ending.status;
  // Our core would replace the program's.
  ::prctl(PR_SET_DUMPABLE, 0);
  std::signal(ending.signal, SIG_DFL);
  const auto fatal = signal_set({ending.signal});
  ::sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  std::raise(ending.signal);
  return 128 + ending.signal;
}

}  // namespace clgauge
