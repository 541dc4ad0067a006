#include "clgauge/worker/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/os/interrupt.hpp"
#include "clgauge/worker/failure.hpp"
#include "clgauge/worker/inheritance.hpp"

namespace clgauge {

Worker::Worker(std::string_view role, Deadlines deadlines, bool silent) : deadlines_(deadlines) {
  std::array<int, 2> sockets{};
  const Descriptor page(::memfd_create("clgauge-activity", MFD_CLOEXEC));
  if (!page || ::ftruncate(page.number(), sizeof(SharedActivity)) != 0 ||
      ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    throw Error("cannot connect to a worker process: " + last_system_error());
  }
  channel_ = Channel(Descriptor(sockets[0]));
  const Descriptor far_end(sockets[1]);
  shared_activity_ = map_shared_activity(page.number());

  auto command = own_command();
  command.environment[worker_variable] = fmt::format("{} {}", role, ::getpid());
  const auto nowhere = open_file("/dev/null", O_WRONLY);
  const int output = silent ? nowhere.number() : STDERR_FILENO;
  command.descriptors = {{output, STDERR_FILENO},
                         {output, STDOUT_FILENO},
                         {far_end.number(), worker_channel_descriptor},
                         {page.number(), worker_shared_activity_descriptor}};
  // After Ctrl-C, we decide what becomes of it.
  command.blocked_signals = signal_set({SIGINT, SIGTERM});
  if (const auto failure = process_.emplace(command).start_failure())
    throw Error(fmt::format("{} cannot be started: {}", command.arguments.front(), *failure));
}

Worker::Event Worker::lose(Status status, std::string cause) {
  process_->stop(Seconds(0));
  return {.from = this, .loss = Measurement::failure(status, std::move(cause))};
}

std::optional<Worker::Event> Worker::take_message() {
  const auto line = channel_.take_line();
  if (!line) return std::nullopt;
  auto message = std::make_shared<const Json>(Json::parse(*line, nullptr, false));
  // A kernel on a CPU can write anywhere in its process.
  if (!message->is_object()) return lose(Status::crashed, "the process sent a garbled message");
  if (message->contains("failure")) throw_failure({message->at("failure"), message->at("message")});
  unchanged_for_ = {};
  return Event{.from = this, .message = std::move(message)};
}

std::optional<Worker::Event> Worker::check_deadline(Seconds waited) {
  const auto activity = shared_activity_->activity.load();
  const auto changes = shared_activity_->changes.load();
  unchanged_for_ = std::exchange(seen_changes_, changes) == changes ? unchanged_for_ + waited : Seconds(0);
  const bool launching = activity == Activity::launching;
  const auto deadline = launching                        ? deadlines_.launch
                        : activity == Activity::building ? deadlines_.build
                                                         : deadlines_.host_work;
  if (unchanged_for_ < deadline) return std::nullopt;
  const auto* const what = launching                        ? "a launch"
                           : activity == Activity::building ? "the build"
                                                            : "preparing the data";
  return lose(Status::timeout,
              fmt::format("{} did not end in {:g} s; if it should take longer, raise {}", what,
                          deadline.count(), launching ? "--timeout" : "--build-timeout"));
}

std::optional<Worker::Event> Worker::poll(std::span<Worker* const> workers,
                                          std::chrono::milliseconds patience) {
  std::vector<pollfd> sockets;
  for (auto* const worker : workers) {
    if (auto event = worker->take_message()) return event;
    sockets.push_back({worker->channel_.descriptor(), POLLIN, 0});
  }
  throw_if_interrupted();
  const auto start = std::chrono::steady_clock::now();
  ::poll(sockets.data(), sockets.size(), static_cast<int>(patience.count()));
  // Time for which we were suspended, as by Ctrl-Z, is not the worker's.
  const auto waited = std::min<Seconds>(std::chrono::steady_clock::now() - start, 2 * usual_patience);

  for (std::size_t i = 0; i < workers.size(); ++i) {
    auto& worker = *workers[i];
    if (sockets[i].revents == 0) {
      if (auto event = worker.check_deadline(waited)) return event;
    } else if (!worker.channel_.fill()) {
      const auto* const when =
          worker.shared_activity_->activity == Activity::launching ? " during a launch" : "";
      return worker.lose(Status::crashed,
                         "the process ended with " + to_string(worker.process_->stop(time_to_exit)) + when);
    }
  }
  return std::nullopt;
}

Worker::Event Worker::wait() {
  while (true) {
    if (auto event = poll(std::array{this})) return *event;
  }
}

void Worker::shut_down() {
  hang_up();
  process_->stop(time_to_exit);
}

}  // namespace clgauge
