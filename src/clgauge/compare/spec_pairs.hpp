#pragma once

#include <memory>

#include "clgauge/compare/paired.hpp"
#include "clgauge/worker/worker.hpp"

namespace clgauge {

struct SpecPairOptions {
  BothSides<std::string> files{};
  /// The texts of --set, for both.
  std::vector<std::string> assignments{};
  std::string device{};
  Deadlines deadlines{};
  std::uint64_t seed = 0;
};

/// Pairs the workloads of equal sizes, whatever the specs are named. Throws InputError if there are none.
std::unique_ptr<PairSource> spec_pairs(SpecPairOptions options);

}  // namespace clgauge
