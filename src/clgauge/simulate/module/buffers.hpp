#pragma once

#include <optional>

#include "clgauge/simulate/module/observer.hpp"

namespace clgauge::simulator {

/// The kernel's buffers and arrays as one work-group sees them, to name what an address points to.
class Buffers {
 public:
  Buffers(const oclgrind::KernelInvocation& launch, const KernelCode& code,
          std::span<oclgrind::WorkItem* const> items)
      : launch_(launch), code_(code), items_(items) {}

  /// "tile[33]"
  std::string element_at(const MemoryAccess& access) const;
  /// "work-item 1023 reads in[1024], and in has 1024 elements"
  std::string describe_stray(const MemoryAccess& access) const;
  /// "work-item (3, 1)", by its global id.
  std::string name_of_item(std::uint32_t item) const;

 private:
  struct Variable {
    std::string name;
    std::int64_t element_bytes;
    /// Of the access, in bytes. It may lie outside.
    std::int64_t offset;
    std::int64_t size;
    /// Of a vector's elements. Otherwise it is `element_bytes`.
    std::int64_t lane_bytes;
  };
  /// The one that starts nearest. Nothing for a null or a wild pointer.
  std::optional<Variable> variable_near(const MemoryAccess& access) const;

  const oclgrind::KernelInvocation& launch_;
  const KernelCode& code_;
  std::span<oclgrind::WorkItem* const> items_;
};

/// Where the kernel's pointer or image at that position starts in global memory, or 0.
std::uint64_t address_of_argument(const oclgrind::KernelInvocation& launch, std::size_t position);

std::string name_of_item(const oclgrind::Size3& global_id, std::size_t dimensions);
/// "reads", "writes" or "updates"
const char* verb_of(MemoryAccess::Kind kind);

}  // namespace clgauge::simulator
