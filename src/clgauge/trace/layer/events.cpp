// Events are polled on the program's own calls. A thread of ours could take the program's signals, and a
// callback for each command would have the driver wake one of its own.

#include "clgauge/trace/layer/events.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace clgauge::layer {
namespace {

/// Between the program's waits, a queue is polled once in so many commands.
constexpr std::size_t polling_interval = 16;

struct InFlight {
  std::mutex mutex;
  /// Those that may have pending events.
  std::vector<std::shared_ptr<Queue>> queues;
};

cl_int status_of(cl_event event) {
  return ask<cl_int>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/// False if the command has not ended. One that failed has no times.
bool report_if_ended(Queue::Pending pending) {
  auto& [event, timing, sampling] = pending;
  const auto status = status_of(event);
  if (status > CL_COMPLETE) return false;
  if (status < CL_COMPLETE) return true;
  timing.queued = ask<cl_ulong>(driver.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED);
  timing.start = ask<cl_ulong>(driver.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
  timing.end = ask<cl_ulong>(driver.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
  timing.host_seen = host_time();
  if (sampling != nullptr) sampling->tell(timing.end - timing.start, timing.weight);
  send(timing);
  return true;
}

/// Out of order, it looks past up to `patience` unfinished commands, and moves them to the back. With
/// `waits`, it waits for all but the newest.
void collect(Queue& queue, std::size_t patience, bool waits = false) {
  std::unique_lock lock(per_process<InFlight>().mutex);
  if (std::exchange(queue.is_being_collected, true)) return;
  patience = queue.is_out_of_order ? std::min(patience, queue.pending.size()) : 0;
  for (auto left = waits ? queue.pending.size() : SIZE_MAX; !queue.pending.empty() && left > 1; --left) {
    const auto oldest = queue.pending.front();
    auto* const newest = queue.is_out_of_order ? oldest.event : queue.pending.back().event;
    lock.unlock();
    bool has_ended = report_if_ended(oldest);
    // rusticl 22.3 marks an event complete only once it is waited for, even if later ones have ended.
    if (!has_ended && (waits || (newest != oldest.event && status_of(newest) == CL_COMPLETE))) {
      driver.clWaitForEvents(1, &oldest.event);
      has_ended = report_if_ended(oldest);
    }
    lock.lock();
    if (!has_ended && patience-- == 0) break;
    queue.pending.pop_front();
    if (has_ended) {
      lock.unlock();
      driver.clReleaseEvent(oldest.event);
      lock.lock();
    } else {
      queue.pending.push_back(oldest);
    }
  }
  queue.is_being_collected = false;
}

void collect_everywhere(std::size_t patience) {
  auto& in_flight = per_process<InFlight>();
  std::unique_lock lock(in_flight.mutex);
  std::erase_if(in_flight.queues, [](const auto& queue) { return queue->pending.empty(); });
  const auto queues = in_flight.queues;
  lock.unlock();
  for (const auto& queue : queues) collect(*queue, patience);
}

bool is_held(cl_event event) {
  auto& in_flight = per_process<InFlight>();
  const std::scoped_lock lock(in_flight.mutex);
  return std::ranges::any_of(in_flight.queues, [&](const auto& queue) {
    return std::any_of(queue->pending.rbegin(), queue->pending.rend(),
                       [&](const auto& pending) { return pending.event == event; });
  });
}

cl_int event_info(cl_event event, cl_event_info name, size_t room, void* into, size_t* size) {
  const auto code = driver.clGetEventInfo(event, name, room, into, size);
  if (code != CL_SUCCESS || into == nullptr) return code;
  if (name == CL_EVENT_REFERENCE_COUNT && is_held(event)) --*static_cast<cl_uint*>(into);
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && *static_cast<cl_int*>(into) <= CL_COMPLETE)
    collect_finished();
  return code;
}

cl_int finish(cl_command_queue handle) {
  // The program would wait for them anyway, and this way a GPU works on while they are read.
  if (const auto queue = find_queue(handle); queue && queue->may_wait_before_finish) collect(*queue, 0, true);
  const auto code = driver.clFinish(handle);
  collect_everywhere(SIZE_MAX);
  return code;
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  const auto code = driver.clWaitForEvents(count, events);
  collect_finished();
  return code;
}

void collect_at_exit() {
  collect_everywhere(SIZE_MAX);
  announce_exit();
}

}  // namespace

void collect_finished() { collect_everywhere(64); }

// An event that the program wants is paid for already.
Submission::Submission(const std::shared_ptr<Queue>& queue, cl_event* wanted, Sampling* sampling)
    : queue_(queue), wanted_(wanted), sampling_(sampling) {
  if (sampling != nullptr && queue->timing == Timing::sampled) weight_ = sampling->next(wanted != nullptr);
}

void Submission::accepted(Key site, std::uint64_t bytes) {
  // Registered after the driver's own handlers, so that it runs before them.
  [[maybe_unused]] static const int registered = std::atexit(collect_at_exit);
  send(EnqueueRecord{site, weight_ == 0});
  if (queue_->timing == Timing::none || weight_ == 0) return;
  if (wanted_ != nullptr) driver.clRetainEvent(*wanted_);
  auto& in_flight = per_process<InFlight>();
  std::unique_lock lock(in_flight.mutex);
  if (queue_->pending.empty() && std::ranges::find(in_flight.queues, queue_) == in_flight.queues.end())
    in_flight.queues.push_back(queue_);
  queue_->pending.push_back({*event(), {site, queue_->number, bytes, enqueued_, weight_}, sampling_});
  const bool is_due = queue_->pending.size() % polling_interval == 0;
  lock.unlock();
  if (is_due) collect(*queue_, polling_interval);
}

void hook_events(cl_icd_dispatch& table) {
  table.clGetEventInfo = event_info;
  table.clFinish = finish;
  table.clWaitForEvents = wait_for_events;
}

}  // namespace clgauge::layer
