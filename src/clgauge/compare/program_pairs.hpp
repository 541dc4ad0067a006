#pragma once

#include <memory>

#include "clgauge/compare/paired.hpp"

namespace clgauge {

struct ProgramPairOptions {
  BothSides<std::string> programs{};
  /// Where each runs. Empty for the one that SideTrees finds.
  BothSides<std::string> folders{};
  bool allows_same_files = false;
  /// For both, before our own flags.
  std::vector<std::string> arguments{};
  std::string filter{};
  std::string figure{};
  std::string device{};
  /// For one benchmark in one process.
  Seconds timeout{120};
  /// They are ordinary programs, to be traced.
  bool traces = false;
};

/// Lists the benchmarks of two Google Benchmark programs. Each is then run by itself in a fresh process, so
/// the halves of a pair are close in time, and a crash costs one row. Throws InputError if none is in common.
std::unique_ptr<PairSource> program_pairs(ProgramPairOptions options);

}  // namespace clgauge
