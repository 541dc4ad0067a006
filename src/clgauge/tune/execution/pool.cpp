#include "clgauge/tune/execution/pool.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace clgauge {

WorkerPool::WorkerPool(const TuneOptions& options, Relays* relays)
    : crew_(options),
      relays_(relays),
      stations_(find_stations(options, relays != nullptr ? &relays->ranks() : nullptr)) {
  if (relays != nullptr) std::ranges::move(relays->gather_stations(), std::back_inserter(stations_));
  require_alike(stations_);
}

std::string WorkerPool::label_of(std::size_t station) const {
  return stations_.size() > 1 ? stations_[station].label(relays_ != nullptr) : "";
}

void WorkerPool::switch_to(const Workload& workload) {
  workload_ = workload.serialise();
  spec_name_ = workload.spec_file().string();
  have_workload_.clear();
}

void WorkerPool::deliver(Seat seat, const Json& request) {
  const auto rank = stations_[seat.station].rank;
  rank == 0 ? crew_.send(seat, request) : relays_->send(rank, seat, request);
}

void WorkerPool::send(Seat seat, const Json& request) {
  if (have_workload_.insert(seat).second)
    deliver(seat, {{"do", "load"}, {"device", stations_[seat.station].selector}, {"workload", workload_}});
  deliver(seat, request);
}

SeatNews WorkerPool::wait() {
  while (true) {
    auto news = relays_ != nullptr ? relays_->poll() : std::nullopt;
    if (!news) news = crew_.poll(relays_ != nullptr ? post_interval : Worker::usual_patience);
    if (news) return *news;
  }
}

SeatNews WorkerPool::ask(const Json& request) {
  send({}, request);
  return wait();
}

void WorkerPool::discard(Seat seat) {
  const auto rank = stations_[seat.station].rank;
  rank == 0 ? crew_.discard(seat) : relays_->discard(rank, seat);
  have_workload_.erase(seat);
}

void WorkerPool::blame_reference_for(const SeatNews& news) const {
  if (news.subject != reference_subject) return;
  throw InputError(fmt::format(
      "{}: the reference failed, so no candidate can be judged: {}. Mend it, or try smaller sizes.",
      spec_name_, news.loss->message));
}

}  // namespace clgauge
