#include "clgauge/tune/pool.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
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

std::size_t affordable_jobs(const DeviceInfo& device, std::size_t buffer_bytes) {
  // A driver's context and compiler take about this much, on the host and on a GPU.
  constexpr std::size_t overhead = 512U << 20U;
  // Beside each buffer, the host holds its first values, the expected ones, and what was read back.
  constexpr std::size_t host_copies = 3;
  cpu_set_t cores;
  CPU_ZERO(&cores);
  ::sched_getaffinity(0, sizeof cores, &cores);
  const auto host_bytes = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  const auto by_host = host_bytes / 2 / (overhead + host_copies * buffer_bytes);
  const auto by_device =
      device.global_memory_bytes / 2 / (buffer_bytes + (device.shares_host_memory ? 1 : overhead));
  return std::max<std::size_t>(1,
                               std::min({static_cast<std::size_t>(CPU_COUNT(&cores)), by_host, by_device}));
}

}  // namespace clgauge
