#include "clgauge/compare/launcher.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <fstream>

#include "clgauge/core/error.hpp"
#include "clgauge/opencl/quirks.hpp"
#include "clgauge/os/descriptor.hpp"
#include "clgauge/os/interrupt.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/worker/inheritance.hpp"

namespace clgauge {
namespace {

constexpr std::streamoff most_output_kept = 16 << 20;
constexpr std::size_t most_quoted = 300;

std::string end_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - most_output_kept));
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string last_words(std::string_view errors) {
  const auto lines = split(errors.substr(errors.size() - std::min(errors.size(), most_quoted)), "\r\n");
  return lines.empty() ? "" : ", after: " + lines.back();
}

/// Whether the pipe closed in time. Throws Interrupted after Ctrl-C.
bool await_closing(const Descriptor& pipe, Seconds timeout, const std::function<void()>& meanwhile) {
  constexpr std::chrono::milliseconds interval{10};
  pollfd closing{pipe.number(), 0, 0};
  // Counting intervals leaves out any time for which we were suspended, as by Ctrl-Z.
  for (Seconds waited{}; waited < timeout; waited += interval) {
    throw_if_interrupted();
    meanwhile();
    if (::poll(&closing, 1, interval.count()) > 0) return true;
  }
  return false;
}

}  // namespace

Launcher::Launcher(std::string device, Seconds timeout) : device_(std::move(device)), timeout_(timeout) {
  steady_cpu_driver_threads();  // The programs inherit the setting.
}

std::optional<ProcessStatus> Launcher::run_to_end(const Call& call) const {
  const auto& [words, folder, environment, meanwhile] = call;
  const auto open = [](const std::filesystem::path& path, int flags) {
    if (auto file = open_file(path, flags)) return file;
    throw Error(fmt::format("{}: cannot be opened: {}", path.string(), last_system_error()));
  };
  const auto input = open("/dev/null", O_RDONLY);
  const auto output = open(scratch() / "output", O_WRONLY | O_CREAT | O_TRUNC);
  const auto errors = open(scratch() / "errors", O_WRONLY | O_CREAT | O_TRUNC);
  // A script that wraps a benchmark has children of its own. All hold this pipe without knowing, so its
  // closing tells of the last one's end.
  Pipe held;
  Process::Command command{.executable = std::filesystem::current_path() / words.front(),
                           .arguments = words,
                           .environment = environment,
                           .descriptors = {{input.number(), STDIN_FILENO},
                                           {output.number(), STDOUT_FILENO},
                                           {errors.number(), STDERR_FILENO},
                                           {held.writing.number(), worker_channel_descriptor}},
                           .in_own_group = true,
                           .prepare = [&call] {
                             forbid_core_files();
                             if (::chdir(call.working_folder.c_str()) != 0) ::_exit(EXIT_FAILURE);
                           }};
  // A program may look for its files beside argv[0].
  command.arguments.front() = command.executable;
  command.environment["PWD"] = folder;
  if (!device_.empty()) command.environment["CLGAUGE_DEVICE"] = device_;
  Process program(std::move(command));
  if (const auto& failure = program.start_failure()) {
    throw InputError(
        fmt::format("{}: cannot be started: {}. Give the path of a benchmark program, or of a spec (.json).",
                    words.front(), *failure));
  }
  held.writing = Descriptor();
  return await_closing(held.reading, timeout_, meanwhile) ? std::optional(program.stop(time_to_exit))
                                                          : std::nullopt;
}

Launcher::Ending Launcher::run(const Call& call) const {
  const auto status = run_to_end(call);
  Ending ending{std::nullopt, end_of_file(scratch() / "output"), end_of_file(scratch() / "errors"), !status};
  if (!status) {
    ending.failure =
        fmt::format("timeout: the program did not end in {:g} s; if it should take longer, raise --timeout",
                    timeout_.count());
  } else if (!status->ok()) {
    ending.failure = "the process ended with " + to_string(*status) + last_words(ending.errors);
  }
  return ending;
}

}  // namespace clgauge
