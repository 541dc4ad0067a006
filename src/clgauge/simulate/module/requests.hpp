#pragma once

#include <llvm/ADT/SmallVector.h>

#include "clgauge/simulate/module/observer.hpp"

// How a GPU serves the accesses that a warp makes together.

namespace clgauge::simulator {

inline constexpr std::uint64_t word_bytes = 4;
inline constexpr std::uint64_t cache_line_bytes = 128;

/// One load or store instruction of a GPU, which moves at most 16 bytes for each work-item.
struct Request {
  unsigned space = 0;
  MemoryAccess::Kind kind = MemoryAccess::Kind::read;
  std::uint64_t size = 0;
  /// One for each work-item that takes part.
  llvm::SmallVector<std::uint64_t, warp_size> addresses{};
};

/// The work-items' first accesses go together, then their second ones, and so on. Each is split into pieces
/// of at most `widest` bytes. A private address is given as the GPU lays those arrays out, with the lanes'
/// words side by side.
llvm::SmallVector<Request, 2> requests_of(std::span<const MemoryAccess> accesses, std::uint64_t widest);

using Units = llvm::SmallVector<std::uint64_t, 4 * warp_size>;
/// The numbers of the aligned blocks of `unit_bytes` that it touches, in rising order and each once.
Units units_of(const Request& request, std::uint64_t unit_bytes);

/// Each of 32 banks gives one word in a pass. `words` may hold one several times, if each needs its own pass.
std::size_t bank_passes(const Units& words);

}  // namespace clgauge::simulator
