#include "clgauge/simulate/module/race_detector.hpp"

namespace clgauge::simulator {

void RaceDetector::begin_group(std::uint32_t first_item) {
  first_item_ = first_item;
  local_.words.clear();
}

void RaceDetector::pass_barrier(std::uint32_t fences) {
  if ((fences & CLK_LOCAL_MEM_FENCE) != 0) ++local_.epoch;
  if ((fences & CLK_GLOBAL_MEM_FENCE) != 0) ++global_.epoch;
}

bool RaceDetector::races(const Access& earlier, const Access& later) const {
  using enum MemoryAccess::Kind;
  const auto shared = earlier.bytes & later.bytes;
  if (shared == 0 || earlier.item == later.item ||
      (is_in_this_group(earlier) && earlier.epoch != later.epoch))
    return false;
  if (earlier.kind == write && later.kind == write) {
    // Where all write the same value, the order does not matter.
    for (std::size_t i = 0; i < later.value.size(); ++i) {
      if ((shared >> i & 1) != 0 && earlier.value[i] != later.value[i]) return true;
    }
    return false;
  }
  if (earlier.kind == write || later.kind == write) return true;
  // A loop around atomic_cmpxchg() starts with a volatile read, and is right whatever that gives.
  return earlier.kind != later.kind && !earlier.is_volatile && !later.is_volatile;
}

// Two work-items' accesses of a kind are enough, since any third is another work-item's than one of them.
void RaceDetector::remember(llvm::SmallVector<Access, 2>& known, const Access& access) const {
  llvm::erase_if(known, [&](const Access& old) {
    return old.kind == access.kind && (old.bytes & ~access.bytes) == 0 && is_in_this_group(old) &&
           (old.epoch != access.epoch || old.item == access.item);
  });
  const auto alike = llvm::count_if(known, [&](const Access& old) {
    return old.kind == access.kind && (access.bytes & ~old.bytes) == 0 &&
           (old.epoch == access.epoch || !is_in_this_group(old));
  });
  if (alike < 2) known.push_back(access);
}

std::optional<RaceDetector::Access> RaceDetector::add(const MemoryAccess& access, std::uint32_t item,
                                                      const Operation& operation) {
  auto& space = access.space() == oclgrind::AddrSpaceLocal ? local_ : global_;
  const auto* const load = llvm::dyn_cast<llvm::LoadInst>(operation.instruction);
  std::optional<Access> other;
  for (auto word = access.address / 4; word * 4 < access.address + access.size; ++word) {
    Access added{item, operation.id, space.epoch, {}, 0, access.kind, load != nullptr && load->isVolatile()};
    for (std::size_t i = 0; i < 4; ++i) {
      const auto offset = word * 4 + i - access.address;
      if (offset >= access.size) continue;
      added.bytes |= static_cast<std::uint8_t>(1U << i);
      if (access.kind == MemoryAccess::Kind::write) added.value[i] = access.data[offset % access.data.size()];
    }
    auto& known = space.words[word];
    for (const auto& old : known) {
      if (!other && races(old, added)) other = old;
    }
    remember(known, added);
  }
  return other;
}

}  // namespace clgauge::simulator
