#pragma once

#include "clgauge/layer/queues.hpp"

namespace clgauge::layer {

/// One call that enqueues a command. Make it just before the call, and give event() to the driver.
class Submission {
 public:
  /// `wanted` is where the program wants the event, or null.
  Submission(const std::shared_ptr<Queue>& queue, cl_event* wanted) : queue_(queue), wanted_(wanted) {}

  cl_event* event() { return wanted_ != nullptr || !queue_->is_profiled ? wanted_ : &own_; }
  /// Counts the command, and keeps its event until it has finished.
  void accepted(Key site, std::uint64_t bytes = 0);

 private:
  const std::shared_ptr<Queue>& queue_;
  cl_event* wanted_;
  cl_event own_ = nullptr;
  std::int64_t enqueued_ = host_time();
};

/// Reports and releases the events that have finished, in all queues. It never waits.
void collect_finished();

}  // namespace clgauge::layer
