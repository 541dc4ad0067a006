#pragma once

#include <memory>

#include "clgauge/compare/workload_pairs.hpp"
#include "clgauge/worker/worker.hpp"

namespace clgauge {

struct SpecPairOptions {
  /// Two specs, or two folders.
  BothSides<std::string> files{};
  /// In a suite, a spec that does not fit its kernel is a failed row, not the end of the run.
  bool is_suite = false;
  /// Tune files. Empty for a side that runs its default configuration.
  BothSides<std::string> tuned{};
  bool allows_same_files = false;
  std::string device{};
  Deadlines deadlines{};
  std::uint64_t seed = 0;
};

/// Throws InputError where a side reads the other's kernel by mistake, unless the options allow that.
std::vector<std::string> warnings_of_shared_sources(const std::vector<WorkloadPair>& pairs,
                                                    const SpecPairOptions& options);

std::unique_ptr<PairSource> spec_pairs(std::vector<WorkloadPair> pairs, SpecPairOptions options);

}  // namespace clgauge
