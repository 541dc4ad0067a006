#pragma once

#include <map>
#include <optional>
#include <set>

#include "clgauge/simulate/module/observer.hpp"
#include "clgauge/simulate/wire/module.hpp"

namespace clgauge::simulator {

/// Why a value cannot be relied on.
struct Doubt {
  /// A bit for each element of a vector that was never given a value.
  std::uint16_t unset = 0;
  /// It comes from work that the sample left out, so the real run has another value here.
  bool is_unknown = false;
  /// Where the unset value came from: a position among the tracker's origins.
  std::uint32_t origin = 0;

  explicit operator bool() const { return unset != 0 || is_unknown; }
  void operator|=(const Doubt& other) {
    if (unset == 0) origin = other.origin;
    unset |= other.unset;
    is_unknown = is_unknown || other.is_unknown;
  }
};

/// Follows unset and unknown values through a launch. Copying an unset value is no fault. Its use as a
/// condition, an address or an output is.
class ValueTracker {
 public:
  /// The first read of an unset value.
  struct Origin {
    /// `none` until an operation with a line of its own uses the variable.
    std::uint32_t operation = none;
    std::string name;
  };
  using NameOf = std::function<std::string(const MemoryAccess&)>;

  ValueTracker(const KernelCode& code, WrittenBytes& written, NameOf name_of)
      : code_(code), name_of_(std::move(name_of)), written_(written) {}

  // For buffers in global memory, by Oclgrind's numbers.
  void mark_unfilled(std::size_t buffer) { unfilled_.insert(buffer); }
  void mark_unknown(std::size_t buffer) { unknown_.insert(buffer); }

  void begin_group(std::size_t items);
  /// What the rounds that were left out would have computed and written is unknown.
  void skip_rounds(const Loop& loop, std::uint32_t first_item, std::size_t items);
  /// From here on, what this work-group reads is unknown, except from buffers that the launch never writes.
  void distrust_memory() { distrusts_global_ = distrusts_arrays_ = true; }
  /// The phi that the work-item has just executed may have chosen another value in the real run.
  void distrust_phi(std::uint32_t item, std::uint32_t phi) {
    items_[item].phis.emplace_back(phi, Doubt{.is_unknown = true});
  }
  /// Returns the doubt about what goes to global memory.
  Doubt copy_asynchronously(std::span<const MemoryAccess> copies, const Operation& wait);

  struct Finding {
    /// About the address, or the condition of a branch.
    Doubt decision;
    /// About a value that goes to global memory.
    Doubt output;
  };
  /// `accesses` are this work-item's.
  Finding execute(const Operation& operation, const oclgrind::WorkItem& item, std::uint32_t index,
                  std::span<const MemoryAccess> accesses);
  const Origin& origin_of(const Doubt& doubt) const { return origins_[doubt.origin]; }

 private:
  struct Item {
    llvm::DenseMap<std::uint32_t, Doubt> doubts;
    /// Phis all take their values at once, after the last of them.
    std::vector<std::pair<std::uint32_t, Doubt>> phis;
  };
  struct ByteState {
    bool was_written = false;
    Doubt doubt;
  };

  Doubt operand(const Item& item, const Operation& operation, std::size_t position);
  Doubt all_operands(const Item& item, const Operation& operation);
  Doubt result_of(const Operation& operation, const oclgrind::WorkItem& item, const Item& state);
  Doubt rearranged(const Operation& operation, const oclgrind::WorkItem& item, const Item& state);
  Doubt address_of(const Item& item, const Operation& operation);
  Doubt read(const MemoryAccess& access, const Operation& operation, std::size_t offset, std::size_t size);
  void write(const MemoryAccess& access, std::size_t offset, std::size_t size, Doubt doubt);
  void access_memory(const Operation& operation, const Item& state, std::span<const MemoryAccess> accesses,
                     Doubt& result, Doubt& output);
  void copy(const Operation& operation, const MemoryAccess& from, const MemoryAccess& to, Doubt& output);
  std::span<ByteState> states_of(const MemoryAccess& access);
  std::uint32_t add_origin(std::uint32_t operation, std::uint32_t variable,
                           const std::function<std::string()>& name);

  const KernelCode& code_;
  NameOf name_of_;
  std::set<std::size_t> unfilled_;
  std::set<std::size_t> unknown_;
  WrittenBytes& written_;
  /// The buffers that this launch wrote to.
  std::set<std::size_t> outputs_;
  bool distrusts_global_ = false;
  std::vector<Origin> origins_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> origin_numbers_;

  std::vector<Item> items_;
  /// For local and private arrays.
  llvm::DenseMap<std::pair<const oclgrind::Memory*, std::size_t>, std::vector<ByteState>> arrays_;
  bool distrusts_arrays_ = false;
};

}  // namespace clgauge::simulator
