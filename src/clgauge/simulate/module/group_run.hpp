#pragma once

#include "clgauge/simulate/module/loop_skipper.hpp"

namespace clgauge::simulator {

struct GroupLimits {
  SkippingRules skipping;
  double most_instructions = 0;
};

/// Runs one work-group as a GPU would. Oclgrind's own loop runs each work-item to its end before the next.
/// Here the work-items of a warp go in step, and the warps take turns.
class GroupRun {
 public:
  GroupRun(const oclgrind::KernelInvocation& launch, oclgrind::Size3 id, const KernelCode& code,
           GroupLimits limits, Observer& observer);

  /// False if it was stopped at the limit.
  bool run();
  double instructions() const { return instructions_; }
  bool skipped_rounds() const { return skipped_rounds_; }

  // Oclgrind reports these while an instruction executes.
  void accessed(const oclgrind::Memory* memory, MemoryAccess::Kind kind, std::size_t address,
                std::size_t size, const std::uint8_t* data = nullptr);
  void fenced(std::uint32_t fences) { fences_ = fences; }
  void objected(std::string_view complaint);

 private:
  std::span<oclgrind::WorkItem* const> items_of(std::uint32_t warp) const;
  /// Runs the work-items that are furthest behind to the end of their block. False if none can run.
  bool advance(std::uint32_t warp);
  void enter_block(const Operation& first, std::uint32_t warp, Lanes lanes);
  /// Returns whether the work-items went different ways.
  bool note_positions(std::uint32_t warp, Lanes lanes);
  /// False if the work-group should not go on.
  bool pass_barrier();

  const KernelCode& code_;
  GroupLimits limits_;
  Observer& observer_;
  oclgrind::WorkGroup group_;
  std::vector<oclgrind::WorkItem*> items_;
  /// By work-item: its next operation, or `none` while it cannot run.
  std::vector<std::uint32_t> positions_;
  std::uint32_t warps_;
  LoopSkipper skipper_;

  const Operation* operation_ = nullptr;
  std::uint32_t item_ = none;
  std::vector<MemoryAccess> accesses_;
  std::uint32_t fences_ = 0;
  double instructions_ = 0;
  bool skipped_rounds_ = false;
};

}  // namespace clgauge::simulator
