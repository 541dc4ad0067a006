#pragma once

#include "clgauge/trace/layer/kernels.hpp"
#include "clgauge/trace/layer/queues.hpp"

namespace clgauge::layer {

/// A kernel at one shape on one device, and what is to be done with its launches.
struct LaunchSite {
  /// Launches at the tuned size are reported as a site of their own.
  Key tuned_key() const { return key + 1; }

  Key key = 0;
  Key launch = 0;
  Extent tuned_local;
  Sampling own_sampling;
  Sampling tuned_sampling;
  std::atomic<bool> uses_tuned{false};
  std::atomic<bool> awaits_capture{false};
  std::atomic<int> launches_to_skip{0};
};

/// The first time, it decides on capturing and tuning, and tells the command.
LaunchSite& find_launch_site(const KernelObject& kernel, const Queue& queue, const Shape& shape);

}  // namespace clgauge::layer
