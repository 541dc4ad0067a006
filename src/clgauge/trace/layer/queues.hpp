#pragma once

#include <deque>
#include <optional>

#include "clgauge/trace/layer/driver.hpp"
#include "clgauge/trace/layer/process.hpp"
#include "clgauge/trace/layer/sampling.hpp"

namespace clgauge::layer {

struct Queue {
  struct Pending {
    cl_event event;
    TimingRecord timing;
    Sampling* sampling;
  };

  cl_context context() const {
    return ask<cl_context>(driver.clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT);
  }

  cl_command_queue handle = nullptr;
  std::uint64_t number = 0;
  cl_device_id device = nullptr;
  /// Twin cards have two keys, and one identity.
  Key device_key = 0;
  DeviceIdentity identity;
  /// `none` also for a queue that has no profiling.
  Timing timing = Timing::none;
  bool is_out_of_order = false;
  /// Where the layer added profiling: the property list that the program gave, which may be empty.
  std::optional<std::vector<cl_queue_properties>> own_properties;

  /// Where the layer needs arguments: the program's references. Until the last goes, the layer holds the
  /// context and the device, whose handles it uses, and which the program may release before the queue.
  std::atomic<int> references{0};
  /// Not where clFinish would then return early, since a wait flushes the queue.
  bool may_wait_before_finish = false;

  // Under the lock in events.cpp.
  std::deque<Pending> pending;
  bool is_being_collected = false;
};

/// Null for a handle that the driver does not know.
std::shared_ptr<Queue> find_queue(cl_command_queue handle);

}  // namespace clgauge::layer
