#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "clgauge/results/kernel_fault.hpp"

// What passes between a worker and the simulator's module, which it loads.

namespace clgauge {

enum class SimulationPurpose { counting, checking };

/// For global memory, by the address over 64: a bit for each byte that a kernel has written.
using WrittenBytes = std::unordered_map<std::uint64_t, std::uint64_t>;

struct LaunchRequest {
  SimulationPurpose purpose = SimulationPurpose::counting;
  /// No further work-group is started after so many instructions.
  double budget = 0;

  // For counting.
  bool has_fast_math = false;
  /// One work-group's share of the first-level cache.
  std::size_t l1_bytes = 0;

  // These are positions among the kernel's arguments.
  /// Buffers that start without values.
  std::set<std::size_t> unfilled{};
  /// Buffers that work-groups which were left out would have written.
  std::set<std::size_t> unknown{};
  /// It lasts from one launch of a job to the next.
  WrittenBytes* written = nullptr;
};

/// What one work-group does with one buffer in global memory.
struct BufferUse {
  std::uint64_t buffer = 0;
  double size_bytes = 0;
  /// Each burst counts once.
  double read_bytes = 0;
  double written_bytes = 0;
  /// From the lowest address to the highest.
  double span_bytes = 0;
};

struct GroupCounts {
  /// By position in the launch's `lines`.
  std::map<std::size_t, Counts> by_line;
  std::vector<BufferUse> buffers;
  /// The passes of global atomics, by the block of memory that they fall in.
  std::map<std::uint64_t, double> atomic_passes;
};

struct LaunchOutcome {
  std::size_t groups_run = 0;
  double instructions = 0;
  /// Rounds in the middle of a long loop were left out.
  bool skipped_rounds = false;
  /// Some accesses went unchecked, since they depend on work that was left out.
  bool met_unknown_values = false;
  /// A work-group was stopped before its end.
  bool was_cut_short = false;
  /// Why Oclgrind could not go on.
  std::string failure;

  std::vector<FileLine> lines;
  /// The launch's first work-group, its last, and then others that are spread evenly.
  std::vector<GroupCounts> groups;
  /// In counting, only the first stray write to global memory.
  std::vector<KernelFault> faults;
  /// In counting, the first.
  std::vector<KernelFault> stray_reads;
};

struct SimulatorModule {
  /// The library through which an OpenCL loader reaches Oclgrind.
  const char* driver;
  /// Optimises the bitcode of a program that Oclgrind built with its own passes turned off.
  std::string (*prepare)(const std::string& bitcode, SimulationPurpose purpose);
  /// The next launch runs only a sample of its work-groups, and fills in `outcome`.
  void (*watch_next_launch)(const LaunchRequest& request, LaunchOutcome& outcome);
};

/// The name under which the module exports one of those.
inline constexpr const char* simulator_symbol = "clgauge_simulator";

}  // namespace clgauge
