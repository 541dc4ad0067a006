#pragma once

#include <span>

#include "clgauge/trace/layer/arguments.hpp"
#include "clgauge/trace/layer/launch_sites.hpp"

namespace clgauge::layer {

/// Whether this launch is the one to be saved. It is then up to the Snapshot to ask for another try.
bool claim_capture(LaunchSite& site);

/// Saves one launch: its source as source.cl, and its memory before and after. It waits for the device, so
/// that no later command can get in between. A failure becomes a note, and the launch goes ahead.
class Snapshot {
 public:
  Snapshot(LaunchSite& site, const KernelObject& kernel, const Queue& queue)
      : site_(site), kernel_(kernel), queue_(queue) {}

  void save_before(std::span<const cl_event> wait_list);
  void save_after(bool was_launched);

 private:
  void save_memory(Content ArgumentRecord::*moment);
  void discard();
  void give_up(const std::string& reason);

  LaunchSite& site_;
  const KernelObject& kernel_;
  const Queue& queue_;
  std::vector<CapturedArgument> arguments_;
  /// What it has asked the store for, of contents that were not there.
  std::int64_t new_bytes_ = 0;
  bool lacks_room_ = false;
  bool owns_folder_ = false;
};

}  // namespace clgauge::layer
