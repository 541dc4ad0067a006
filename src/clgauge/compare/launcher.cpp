#include "clgauge/compare/launcher.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <memory>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/core/text.hpp"
#include "clgauge/worker/parent.hpp"
#include "clgauge/worker/worker.hpp"

namespace clgauge {
namespace {

constexpr std::string_view launcher_role = "ab-program";
constexpr std::streamoff most_output_kept = 16 << 20;
constexpr std::size_t most_quoted = 300;

/// Paths and arguments need not be UTF-8, as JSON's strings must.
std::vector<char> as_bytes(const std::string& text) { return {text.begin(), text.end()}; }

std::string from_bytes(const Json& json) {
  const auto bytes = json.get<std::vector<char>>();
  return {bytes.begin(), bytes.end()};
}

std::string end_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - most_output_kept));
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string last_words(std::string_view errors) {
  const auto lines = split(errors.substr(errors.size() - std::min(errors.size(), most_quoted)), "\r\n");
  return lines.empty() ? "" : ", after: " + lines.back();
}

/// A script that wraps a benchmark has children of its own.
struct ProcessGroup {
  pid_t id = 0;

  ~ProcessGroup() {
    if (id > 1) ::kill(-id, SIGKILL);
  }
};

void redirect_to_file(int stream, const std::filesystem::path& path, int flags) {
  const Descriptor file(::open(path.c_str(), flags, 0600));
  if (!file || ::dup2(file.number(), stream) < 0)
    throw Error(fmt::format("{}: cannot be opened: {}", path.string(), last_system_error()));
}

void become_program(Channel& parent) {
  // The parent must know the group before anything can be started in it.
  ::setpgid(0, 0);
  parent.send({{"group", ::getpid()}});
  const auto request = Json::parse(parent.receive().value());
  std::vector<std::string> words;
  for (const auto& word : request.at("words")) words.push_back(from_bytes(word));
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](auto& word) { return word.data(); });
  const std::string device = request.at("device");
  if (!device.empty()) ::setenv("CLGAUGE_DEVICE", device.c_str(), 1);

  const std::filesystem::path scratch = from_bytes(request.at("scratch"));
  redirect_to_file(STDIN_FILENO, "/dev/null", O_RDONLY);
  redirect_to_file(STDOUT_FILENO, scratch / "output", O_WRONLY | O_CREAT | O_TRUNC);
  redirect_to_file(STDERR_FILENO, scratch / "errors", O_WRONLY | O_CREAT | O_TRUNC);
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  // The program holds the channel without knowing, and its closing tells the parent of the end.
  ::fcntl(parent.descriptor(), F_SETFD, 0);
  ::execv(pointers.front(), pointers.data());
  throw InputError(
      fmt::format("{}: cannot be started: {}. Give the path of a benchmark program, or of a spec (.json).",
                  words.front(), last_system_error()));
}

}  // namespace

Launcher::Launcher(std::string device, Seconds timeout) : device_(std::move(device)), timeout_(timeout) {}

Launcher::Ending Launcher::run(const std::vector<std::string>& words) const {
  Worker worker(launcher_role, {.host_work = timeout_}, false);
  auto news = worker.wait();
  if (news.message) {
    const ProcessGroup group{news.message->at("group")};
    Json request{{"words", Json::array()}, {"device", device_}, {"scratch", as_bytes(scratch())}};
    for (const auto& word : words) request["words"].push_back(as_bytes(word));
    worker.send(request);
    while (!news.loss) news = worker.wait();
  }
  Ending ending{std::nullopt, end_of_file(scratch() / "output"), end_of_file(scratch() / "errors")};
  if (news.loss->status == Status::timeout) {
    ending.failure =
        fmt::format("timeout: the program did not end in {:g} s; if it should take longer, raise --timeout",
                    timeout_.count());
  } else if (!news.loss->message.ends_with("exit status 0")) {
    ending.failure = news.loss->message + last_words(ending.errors);
  }
  return ending;
}

void serve_launcher() { serve_as_worker(launcher_role, become_program); }

}  // namespace clgauge
