#pragma once

#include <bit>
#include <span>

#include "clgauge/simulate/module/kernel_code.hpp"
#include "clgauge/simulate/module/oclgrind.hpp"

namespace clgauge::simulator {

/// A bit for each work-item of a warp.
using Lanes = std::uint32_t;

template <class Action>
void for_each_lane(Lanes lanes, const Action& action) {
  for (; lanes != 0; lanes &= lanes - 1) action(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

struct MemoryAccess {
  enum class Kind : std::uint8_t { read, write, atomic };

  const oclgrind::Memory* memory = nullptr;
  std::uint64_t address = 0;
  std::uint32_t size = 0;
  Kind kind = Kind::read;
  /// Among the work-group's work-items. `none` for an asynchronous copy, which the whole group makes.
  std::uint32_t item = none;
  /// The start of what a write stores.
  std::array<std::uint8_t, 128> data;

  unsigned space() const { return memory->getAddressSpace(); }
  bool is_valid() const { return memory->isAddressValid(address, size); }
};

/// One instruction, which some of a warp's work-items have just executed.
struct WarpStep {
  const Operation& operation;
  std::uint32_t warp;
  Lanes lanes;
  /// All of the warp's. There are fewer than 32 at the end of some work-groups.
  std::span<oclgrind::WorkItem* const> items;
  /// In the order of the work-items.
  std::span<const MemoryAccess> accesses;
  /// How many executions it stands for, where rounds of a loop are left out.
  double weight;
  /// Of a branch: the work-items went different ways.
  bool diverges;

  std::uint32_t item_at(std::uint32_t lane) const {
    return warp * static_cast<std::uint32_t>(warp_size) + lane;
  }
};

/// Follows the work-groups of one launch, one after another.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void begin_group(std::span<oclgrind::WorkItem* const> items) = 0;
  virtual void executed(const WarpStep& step) = 0;
  /// `copies` are the accesses of the asynchronous copies that end here.
  virtual void passed_barrier(const Operation& barrier, std::uint32_t fences,
                              std::span<const MemoryAccess> copies, double weight) = 0;
  /// Only `arrived` of the work-items wait at it. Returns whether the work-group should go on.
  virtual bool diverged_at_barrier(const Operation& barrier, std::size_t arrived) = 0;
  virtual void skipped_rounds(const Loop& loop, std::uint32_t warp) = 0;
  /// Oclgrind's own complaint, as about an address that is not aligned.
  virtual void objected(const Operation& operation, std::uint32_t item, std::string_view complaint) = 0;
  virtual void end_group() = 0;
  /// Whether the work-groups so far are all that it wants.
  virtual bool has_seen_enough() const = 0;
};

}  // namespace clgauge::simulator
