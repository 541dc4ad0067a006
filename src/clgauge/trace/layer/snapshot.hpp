#pragma once

#include <span>

#include "clgauge/trace/layer/arguments.hpp"
#include "clgauge/trace/layer/queues.hpp"

namespace clgauge::layer {

/// Saves one launch: its source as source.cl, and the memory of argument i as i.before and i.after. It waits
/// for the device, so that no later command can get in between. A failure becomes a note, and the launch goes
/// ahead.
class Snapshot {
 public:
  Snapshot(Key launch, const KernelObject& kernel, const Queue& queue);

  void save_before(std::span<const cl_event> wait_list);
  void save_after(bool was_launched);
  bool is_worth_another_try() const { return is_worth_another_try_; }

 private:
  void reserve_room();
  void save_memory(const char* moment) const;
  void discard();
  void give_up(const std::string& reason);

  Key launch_;
  const KernelObject& kernel_;
  const Queue& queue_;
  std::filesystem::path folder_;
  std::vector<CapturedArgument> arguments_;
  std::int64_t reserved_ = 0;
  bool owns_folder_ = false;
  bool is_worth_another_try_ = false;
};

}  // namespace clgauge::layer
