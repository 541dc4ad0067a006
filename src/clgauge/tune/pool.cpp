#include "clgauge/tune/pool.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace clgauge {

WorkerPool::WorkerPool(const TuneOptions& options)
    : device_(options.device),
      deadlines_{options.launch_timeout, options.build_timeout, options.build_timeout},
      silent_(!options.verbose) {}

void WorkerPool::switch_to(const Workload& workload) {
  workload_ = workload.serialise();
  spec_name_ = workload.spec_file().string();
  for (auto& entry : workers_) entry.second.has_workload = false;
}

Worker& WorkerPool::at(std::size_t number) {
  auto& [worker, has_workload] = workers_[number];
  if (!worker) worker = std::make_unique<Worker>(tuning_role, deadlines_, silent_);
  if (!std::exchange(has_workload, true))
    worker->send({{"do", "load"}, {"device", device_}, {"workload", workload_}});
  return *worker;
}

void WorkerPool::dismiss() {
  // All are told before any is waited for: closing a context takes a while.
  for (auto& entry : workers_) entry.second.worker->hang_up();
  for (auto& entry : workers_) entry.second.worker->dismiss();
  workers_.clear();
}

void WorkerPool::blame_reference_for(const Worker::News& news) const {
  if (news.from->subject() != reference_subject) return;
  throw InputError(fmt::format(
      "{}: the reference failed, so no candidate can be judged: {}. Mend it, or try smaller sizes.",
      spec_name_, news.loss->message));
}

}  // namespace clgauge
