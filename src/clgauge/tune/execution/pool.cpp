#include "clgauge/tune/execution/pool.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace clgauge {

WorkerPool::WorkerPool(const TuneOptions& options, RemoteWorkers* remote_workers)
    : local_workers_(options),
      remote_workers_(remote_workers),
      endpoints_(find_endpoints(options, remote_workers != nullptr ? &remote_workers->ranks() : nullptr)) {
  if (remote_workers != nullptr)
    std::ranges::move(remote_workers->gather_endpoints(), std::back_inserter(endpoints_));
  require_alike(endpoints_);
}

std::string WorkerPool::label_of(std::size_t endpoint) const {
  return endpoints_.size() > 1 ? endpoints_[endpoint].label(remote_workers_ != nullptr) : "";
}

void WorkerPool::switch_to(const Workload& workload) {
  workload_ = workload.serialise();
  spec_name_ = workload.spec_file().string();
  have_workload_.clear();
}

void WorkerPool::deliver(WorkerId worker_id, const Json& request) {
  const auto rank = endpoints_[worker_id.endpoint].rank;
  rank == 0 ? local_workers_.send(worker_id, request) : remote_workers_->send(rank, worker_id, request);
}

void WorkerPool::send(WorkerId worker_id, const Json& request) {
  if (have_workload_.insert(worker_id).second)
    deliver(worker_id,
            {{"do", "load"}, {"device", endpoints_[worker_id.endpoint].selector}, {"workload", workload_}});
  deliver(worker_id, request);
}

WorkerEvent WorkerPool::wait() {
  while (true) {
    auto event = remote_workers_ != nullptr ? remote_workers_->poll() : std::nullopt;
    if (!event)
      event = local_workers_.poll(remote_workers_ != nullptr ? rank_poll_interval : Worker::usual_patience);
    if (event) return *event;
  }
}

WorkerEvent WorkerPool::ask(const Json& request) {
  send({}, request);
  return wait();
}

void WorkerPool::discard(WorkerId worker_id) {
  const auto rank = endpoints_[worker_id.endpoint].rank;
  rank == 0 ? local_workers_.discard(worker_id) : remote_workers_->discard(rank, worker_id);
  have_workload_.erase(worker_id);
}

void WorkerPool::blame_reference_for(const WorkerEvent& event) const {
  if (event.subject != reference_subject) return;
  throw InputError(fmt::format(
      "{}: the reference failed, so no candidate can be judged: {}. Mend it, or try smaller sizes.",
      spec_name_, event.loss->message));
}

}  // namespace clgauge
