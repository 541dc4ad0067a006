#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <string>

// What the simulator counts. It has no source file, since the simulator's module links none of the library.

namespace clgauge {

/// The work-items that execute an instruction together.
inline constexpr std::size_t warp_size = 32;
/// The unit in which global memory moves between the caches.
inline constexpr std::size_t sector_bytes = 32;
/// The unit in which it is fetched from the device's memory.
inline constexpr std::size_t burst_bytes = 64;

/// Each counts once for a whole warp. docs/explain.md says what they mean.
#define CLGAUGE_COUNTS(X)  \
  X(instructions)          \
  X(idle_instructions)     \
  X(unfilled_instructions) \
  X(fp32)                  \
  X(fp64)                  \
  X(integer)               \
  X(special)               \
  X(fp64_conversions)      \
  X(branches)              \
  X(divergent_branches)    \
  X(barriers)              \
  X(global_requests)       \
  X(sectors)               \
  X(sectors_needed)        \
  X(l1_passes)             \
  X(l2_requests)           \
  X(l2_sectors)            \
  X(partial_writes)        \
  X(first_bursts)          \
  X(local_requests)        \
  X(bank_passes)           \
  X(bank_passes_needed)    \
  X(constant_requests)     \
  X(constant_passes)       \
  X(private_requests)      \
  X(global_atomics)        \
  X(global_atomic_passes)  \
  X(local_atomics)         \
  X(local_atomic_passes)   \
  X(serial_atomic_passes)  \
  X(memory_bytes)          \
  X(wait_cycles)           \
  X(wait_misses)

struct Counts {
#define CLGAUGE_COUNT_MEMBER(name) double name = 0;
  CLGAUGE_COUNTS(CLGAUGE_COUNT_MEMBER)
#undef CLGAUGE_COUNT_MEMBER

  void add(const Counts& other, double times = 1);
  bool operator==(const Counts&) const = default;
};

struct CountName {
  const char* name;
  double Counts::*member;
};

inline constexpr std::array count_names{
#define CLGAUGE_COUNT_NAME(name) CountName{#name, &Counts::name},
    CLGAUGE_COUNTS(CLGAUGE_COUNT_NAME)
#undef CLGAUGE_COUNT_NAME
};

inline void Counts::add(const Counts& other, double times) {
  for (const auto& count : count_names) this->*count.member += other.*count.member * times;
}

/// A line of one of the user's files.
struct FileLine {
  std::string file;
  std::size_t number = 0;

  auto operator<=>(const FileLine&) const = default;
};

/// "transpose.cl:12"
inline std::string to_string(const FileLine& line) { return line.file + ':' + std::to_string(line.number); }

}  // namespace clgauge
