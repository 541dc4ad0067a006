#pragma once

#include "clgauge/trace/layer/kernels.hpp"
#include "clgauge/trace/layer/queues.hpp"

namespace clgauge::layer {

/// A kernel at one shape on one device, and what is to be done with its launches.
struct LaunchSite {
  /// Tuned launches are reported as a site of their own.
  Key tuned_key() const { return key + 1; }
  /// The driver has refused the change with `code`.
  void stop_tuning(cl_int code);
  /// It is captured once it has grown hot enough to take `bytes` from others.
  void wait_for_room(std::int64_t bytes);

  Key key = 0;
  Key launch = 0;
  Sampling own_sampling;
  Sampling tuned_sampling;

  const PlannedChange* change = nullptr;
  std::atomic<bool> uses_tuned{false};
  std::atomic<bool> has_met_other_arguments{false};
  bool takes_digests = false;
  std::atomic<std::uint64_t> launches_seen{0};

  std::atomic<bool> awaits_capture{false};
  std::atomic<int> launches_to_skip{0};
  /// How many of its snapshots showed no change to any memory.
  int idle_snapshots = 0;
  std::atomic<bool> lacks_room{false};
  std::atomic<std::int64_t> bytes_wanted{0};
  std::atomic<std::uint64_t> time_of_last_try{0};
};

/// The first time, it decides on capturing and tuning, and tells the command.
LaunchSite& find_launch_site(const KernelObject& kernel, const Queue& queue, const Shape& shape);

}  // namespace clgauge::layer
