#pragma once

#include "clgauge/trace/layer/queues.hpp"

namespace clgauge::layer {

/// One call that enqueues a command. Make it just before the call, and give event() to the driver.
class Submission {
 public:
  /// `wanted` is where the program wants the event, or null. Without `sampling`, the command is always timed.
  Submission(const std::shared_ptr<Queue>& queue, cl_event* wanted, Sampling* sampling = nullptr);

  cl_event* event() {
    return wanted_ != nullptr || queue_->timing == Timing::none || weight_ == 0 ? wanted_ : &own_;
  }
  /// Counts the command, and keeps its event until it has finished.
  void accepted(Key site, std::uint64_t bytes = 0);

 private:
  const std::shared_ptr<Queue>& queue_;
  cl_event* wanted_;
  Sampling* sampling_;
  std::uint32_t weight_ = 1;
  cl_event own_ = nullptr;
  std::int64_t enqueued_ = host_time();
};

/// Reports and releases the events that have finished, in all queues. It never waits.
void collect_finished();

}  // namespace clgauge::layer
