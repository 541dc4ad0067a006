#include "clgauge/tune/execution/remote_workers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <thread>

#include "clgauge/measure/clock_check.hpp"
#include "clgauge/os/interrupt.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {
namespace {

constexpr Seconds heartbeat_interval{1};
/// Longer than a rank waits for a worker to exit.
constexpr Seconds least_patience_with_a_rank{15};

Json worker_id_to_json(WorkerId worker_id) { return {worker_id.endpoint, worker_id.job}; }
WorkerId worker_id_in(const Json& message) {
  return {message.at("worker_id").at(0), message.at("worker_id").at(1)};
}

void relay_until_the_end(Ranks& ranks, LocalWorkers& local_workers) {
  for (auto last_beat = HostClock::now();;) {
    while (const auto received = ranks.receive()) {
      const auto message = Json::parse(received->text);
      if (message.contains("end")) return;
      message.contains("request") ? local_workers.send(worker_id_in(message), message.at("request"))
                                  : local_workers.discard(worker_id_in(message));
    }
    if (const auto event = local_workers.poll(rank_poll_interval)) {
      Json message{{"worker_id", worker_id_to_json(event->from)}, {"subject", event->subject}};
      message[event->loss ? "loss" : "message"] = event->loss ? Json(*event->loss) : *event->message;
      ranks.send(0, dump_compact(message));
    }
    if (HostClock::now() - last_beat < heartbeat_interval) continue;
    last_beat = HostClock::now();
    ranks.send(0, "{}");
  }
}

}  // namespace

void relay_for_rank_zero(Ranks& ranks, const TuneOptions& options, const std::string& task) {
  const InterruptScope interruptible;
  try {
    LocalWorkers local_workers(options);
    ranks.send(0, dump_compact({{"endpoints", find_endpoints(options, &ranks)}, {"task", task}}));
    relay_until_the_end(ranks, local_workers);
    local_workers.shut_down();
  } catch (const std::exception& error) {
    const auto [status, message] = failure_of(error);
    ranks.send(0, dump_compact({{"failure", status},
                                {"message", fmt::format("rank {} on {}: {}", ranks.in_job().rank,
                                                        ranks.machine(), message)}}));
    for (std::optional<Ranks::Message> last; !last || !Json::parse(last->text).contains("end");
         last = ranks.receive())
      std::this_thread::sleep_for(rank_poll_interval);
  }
  ranks.send(0, "goodbye");
}

RemoteWorkers::RemoteWorkers(Ranks& ranks, const TuneOptions& options, std::string task)
    : ranks_(ranks),
      task_(std::move(task)),
      longest_silence_(std::max(options.build_timeout, least_patience_with_a_rank)),
      silences_(ranks.in_job().count) {}

RemoteWorkers::~RemoteWorkers() {
  for (std::size_t rank = 1; rank < silences_.size(); ++rank) ranks_.send(rank, R"({"end":true})");
  const auto deadline = HostClock::now() + least_patience_with_a_rank;
  auto awaited = silences_.size() - 1;
  while (awaited > 0 && HostClock::now() < deadline) {
    const auto message = ranks_.receive();
    if (!message) std::this_thread::sleep_for(rank_poll_interval);
    if (message && message->text == "goodbye") --awaited;
  }
  if (awaited > 0) ranks_.abandon();
}

Json RemoteWorkers::next_message() {
  // Time for which we were suspended, or busy, is not theirs.
  const auto now = HostClock::now();
  const auto passed = std::min<Seconds>(now - std::exchange(last_look_, now), heartbeat_interval);
  for (auto& silence : std::span(silences_).subspan(1)) silence += passed;

  if (const auto received = ranks_.receive()) {
    silences_[received->from] = {};
    auto message = Json::parse(received->text);
    if (message.contains("failure")) throw_failure({message.at("failure"), message.at("message")});
    return message;
  }
  const auto longest = std::ranges::max_element(silences_);
  if (*longest < longest_silence_) return {};
  throw Error(
      fmt::format("rank {} has been silent for {:g} s. With --out, the same command carries on from here.",
                  longest - silences_.begin(), longest_silence_.count()));
}

std::vector<DeviceEndpoint> RemoteWorkers::gather_endpoints() {
  std::vector<DeviceEndpoint> endpoints;
  for (auto awaited = silences_.size() - 1; awaited > 0;) {
    throw_if_interrupted();
    const auto message = next_message();
    if (message.is_null()) std::this_thread::sleep_for(rank_poll_interval);
    if (!message.contains("endpoints")) continue;
    for (const auto& endpoint : message.at("endpoints")) endpoints.push_back(endpoint);
    if (dump_compact(message.at("task")) != dump_compact(task_)) {
      throw InputError(
          fmt::format("the ranks share one search, but rank 0 has '{}' and rank {} has '{}'. For separate "
                      "searches, add --no-mpi.",
                      task_, endpoints.back().rank, message.at("task").get<std::string>()));
    }
    --awaited;
  }
  std::ranges::stable_sort(endpoints, {}, &DeviceEndpoint::rank);
  return endpoints;
}

void RemoteWorkers::send(std::size_t rank, WorkerId worker_id, const Json& request) {
  ranks_.send(rank, dump_compact({{"worker_id", worker_id_to_json(worker_id)}, {"request", request}}));
}

void RemoteWorkers::discard(std::size_t rank, WorkerId worker_id) {
  ranks_.send(rank, dump_compact({{"worker_id", worker_id_to_json(worker_id)}}));
}

std::optional<WorkerEvent> RemoteWorkers::poll() {
  for (auto message = next_message(); !message.is_null(); message = next_message()) {
    if (!message.contains("worker_id")) continue;
    WorkerEvent event{.from = worker_id_in(message), .subject = message.at("subject")};
    if (message.contains("loss")) {
      event.loss = message.at("loss").get<Measurement>();
    } else {
      event.message = std::make_shared<const Json>(message.at("message"));
    }
    return event;
  }
  return std::nullopt;
}

}  // namespace clgauge
