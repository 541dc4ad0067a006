#pragma once

#include <unordered_map>

#include "clgauge/simulate/module/requests.hpp"
#include "clgauge/simulate/wire/module.hpp"

namespace clgauge::simulator {

/// Counts what one work-group's requests cost in the banks and the caches.
class MemoryCounter {
 public:
  MemoryCounter(const oclgrind::Memory& global_memory, std::size_t l1_bytes, GroupCounts& group)
      : global_memory_(global_memory), l1_bytes_(static_cast<double>(l1_bytes)), group_(group) {}

  /// What the request is for, besides its addresses.
  struct Use {
    bool is_constant = false;
    bool is_image = false;
    /// An atomic addition, which the compiler makes one for the whole warp if all use one address.
    bool adds = false;
    /// atomic_inc(), of which local memory does a warp's at once.
    bool increments = false;
    double weight = 1;
  };
  /// Adds to `counts`, without the weight. Returns whether the request has to wait for the second cache.
  bool count(const Request& request, const Use& use, Counts& counts);
  /// Rounds that were left out have pushed this many more bytes through the cache.
  void pass_bytes(double bytes) { bytes_fetched_ += bytes; }
  double bytes_fetched() const { return bytes_fetched_; }
  void finish();

 private:
  struct CacheLine {
    /// The value of `bytes_fetched_` then.
    double last_used = 0;
    /// Bits for its sectors.
    std::uint8_t cached = 0;
    /// Bits for its bursts, which the work-group has ever read or written.
    std::uint8_t read = 0;
    std::uint8_t written = 0;
  };
  struct Footprint {
    BufferUse use;
    std::uint64_t lowest = UINT64_MAX;
    std::uint64_t highest = 0;
  };

  static void count_local(const Request& request, const Use& use, Counts& counts);
  void count_global_atomic(const Request& request, const Use& use, Counts& counts);
  bool count_cached(const Request& request, const Use& use, Counts& counts);
  /// Null for an address in no buffer.
  Footprint* footprint_at(std::uint64_t address);
  void note_burst(std::uint64_t sector, bool is_write, double weight, Counts& counts);

  const oclgrind::Memory& global_memory_;
  double l1_bytes_;
  GroupCounts& group_;
  double bytes_fetched_ = 0;
  std::unordered_map<std::uint64_t, CacheLine> lines_;
  std::map<std::uint64_t, Footprint> footprints_;
};

}  // namespace clgauge::simulator
