#include "clgauge/tune/execution/relay.hpp"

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

Json seat_to_json(Seat seat) { return {seat.station, seat.job}; }
Seat seat_in(const Json& letter) { return {letter.at("seat").at(0), letter.at("seat").at(1)}; }

void relay_until_the_end(Ranks& ranks, Crew& crew) {
  for (auto last_beat = HostClock::now();;) {
    while (const auto received = ranks.receive()) {
      const auto letter = Json::parse(received->text);
      if (letter.contains("end")) return;
      letter.contains("request") ? crew.send(seat_in(letter), letter.at("request"))
                                 : crew.discard(seat_in(letter));
    }
    if (const auto news = crew.poll(post_interval)) {
      Json letter{{"seat", seat_to_json(news->from)}, {"subject", news->subject}};
      letter[news->loss ? "loss" : "message"] = news->loss ? Json(*news->loss) : *news->message;
      ranks.send(0, dump_compact(letter));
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
    Crew crew(options);
    ranks.send(0, dump_compact({{"stations", find_stations(options, &ranks)}, {"task", task}}));
    relay_until_the_end(ranks, crew);
    crew.dismiss();
  } catch (const std::exception& error) {
    const auto [status, message] = failure_of(error);
    ranks.send(0, dump_compact({{"failure", status},
                                {"message", fmt::format("rank {} on {}: {}", ranks.in_job().rank,
                                                        ranks.machine(), message)}}));
    for (std::optional<Ranks::Letter> last; !last || !Json::parse(last->text).contains("end");
         last = ranks.receive())
      std::this_thread::sleep_for(post_interval);
  }
  ranks.send(0, "goodbye");
}

Relays::Relays(Ranks& ranks, const TuneOptions& options, std::string task)
    : ranks_(ranks),
      task_(std::move(task)),
      longest_silence_(std::max(options.build_timeout, least_patience_with_a_rank)),
      silences_(ranks.in_job().count) {}

Relays::~Relays() {
  for (std::size_t rank = 1; rank < silences_.size(); ++rank) ranks_.send(rank, R"({"end":true})");
  const auto deadline = HostClock::now() + least_patience_with_a_rank;
  auto awaited = silences_.size() - 1;
  while (awaited > 0 && HostClock::now() < deadline) {
    const auto letter = ranks_.receive();
    if (!letter) std::this_thread::sleep_for(post_interval);
    if (letter && letter->text == "goodbye") --awaited;
  }
  if (awaited > 0) ranks_.abandon();
}

Json Relays::next_letter() {
  // Time for which we were suspended, or busy, is not theirs.
  const auto now = HostClock::now();
  const auto passed = std::min<Seconds>(now - std::exchange(last_look_, now), heartbeat_interval);
  for (auto& silence : std::span(silences_).subspan(1)) silence += passed;

  if (const auto received = ranks_.receive()) {
    silences_[received->from] = {};
    auto letter = Json::parse(received->text);
    if (letter.contains("failure")) throw_failure({letter.at("failure"), letter.at("message")});
    return letter;
  }
  const auto longest = std::ranges::max_element(silences_);
  if (*longest < longest_silence_) return {};
  throw Error(
      fmt::format("rank {} has been silent for {:g} s. With --out, the same command carries on from here.",
                  longest - silences_.begin(), longest_silence_.count()));
}

std::vector<Station> Relays::gather_stations() {
  std::vector<Station> stations;
  for (auto awaited = silences_.size() - 1; awaited > 0;) {
    throw_if_interrupted();
    const auto letter = next_letter();
    if (letter.is_null()) std::this_thread::sleep_for(post_interval);
    if (!letter.contains("stations")) continue;
    for (const auto& station : letter.at("stations")) stations.push_back(station);
    if (dump_compact(letter.at("task")) != dump_compact(task_)) {
      throw InputError(
          fmt::format("the ranks share one search, but rank 0 has '{}' and rank {} has '{}'. For separate "
                      "searches, add --no-mpi.",
                      task_, stations.back().rank, letter.at("task").get<std::string>()));
    }
    --awaited;
  }
  std::ranges::stable_sort(stations, {}, &Station::rank);
  return stations;
}

void Relays::send(std::size_t rank, Seat seat, const Json& request) {
  ranks_.send(rank, dump_compact({{"seat", seat_to_json(seat)}, {"request", request}}));
}

void Relays::discard(std::size_t rank, Seat seat) {
  ranks_.send(rank, dump_compact({{"seat", seat_to_json(seat)}}));
}

std::optional<SeatNews> Relays::poll() {
  for (auto letter = next_letter(); !letter.is_null(); letter = next_letter()) {
    if (!letter.contains("seat")) continue;
    SeatNews news{.from = seat_in(letter), .subject = letter.at("subject")};
    if (letter.contains("loss")) {
      news.loss = letter.at("loss").get<Measurement>();
    } else {
      news.message = std::make_shared<const Json>(letter.at("message"));
    }
    return news;
  }
  return std::nullopt;
}

}  // namespace clgauge
