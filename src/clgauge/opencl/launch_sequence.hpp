#pragma once

#include <vector>

#include "clgauge/opencl/kernel.hpp"

namespace clgauge {

/// Launches that are enqueued one after another as a careful host program would: it sets only the arguments
/// that change, and asks for no event that it does not need.
class LaunchSequence {
 public:
  /// `order` has positions in `launches`, and is not empty.
  LaunchSequence(std::vector<Launch> launches, std::vector<std::size_t> order);

  const Session& session() const { return launches_.front().kernel().session(); }
  const Launch& launch_at(std::size_t position) const { return launches_[order_[position]]; }
  const std::vector<std::size_t>& order() const { return order_; }

  /// Gives the events of the first launch and of the last. It does not wait, except the first time on a CPU.
  std::pair<cl::Event, cl::Event> enqueue() const;
  /// Gives every launch's event, which slows short launches.
  std::vector<cl::Event> enqueue_with_events() const;

 private:
  void enqueue_at(std::size_t position, cl::Event* event) const;
  std::pair<cl::Event, cl::Event> enqueue_while_compiling() const;

  std::vector<Launch> launches_;
  std::vector<std::size_t> order_;
  /// For each position, the launch that last set that kernel's arguments, or `launches_.size()`.
  std::vector<std::size_t> earlier_;
  mutable bool has_run_ = false;
};

/// A CPU's driver compiles a kernel between its enqueueing and its start.
void wait_until_started(const Session& session, const cl::Event& event);

}  // namespace clgauge
