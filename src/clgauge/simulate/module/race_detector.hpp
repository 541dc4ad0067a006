#pragma once

#include <optional>
#include <unordered_map>

#include "clgauge/simulate/module/observer.hpp"

namespace clgauge::simulator {

/// Finds two accesses to one byte, one of them a write, that no barrier keeps apart. Oclgrind's own detector
/// keeps a record for every byte of every buffer, which real sizes rule out.
class RaceDetector {
 public:
  struct Access {
    /// Work-items are numbered on from one work-group to the next.
    std::uint32_t item = 0;
    std::uint32_t operation = 0;
    /// How many barriers had fenced that kind of memory, in all work-groups so far.
    std::uint32_t epoch = 0;
    /// Of a write.
    std::array<std::uint8_t, 4> value{};
    /// A bit for each byte of the word.
    std::uint8_t bytes = 0;
    MemoryAccess::Kind kind = MemoryAccess::Kind::read;
    bool is_volatile = false;
  };

  /// `first_item` is the number of its first work-item.
  void begin_group(std::uint32_t first_item);
  void pass_barrier(std::uint32_t fences);
  /// Returns an earlier access that it races with.
  std::optional<Access> add(const MemoryAccess& access, std::uint32_t item, const Operation& operation);

  bool is_in_this_group(const Access& access) const { return access.item >= first_item_; }
  std::size_t words_tracked() const { return global_.words.size(); }

 private:
  struct Space {
    std::unordered_map<std::uint64_t, llvm::SmallVector<Access, 2>> words;
    std::uint32_t epoch = 0;
  };

  bool races(const Access& earlier, const Access& later) const;
  void remember(llvm::SmallVector<Access, 2>& known, const Access& access) const;

  Space global_;
  Space local_;
  std::uint32_t first_item_ = 0;
};

}  // namespace clgauge::simulator
