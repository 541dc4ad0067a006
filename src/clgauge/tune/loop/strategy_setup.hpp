#pragma once

#include <vector>

#include "clgauge/search/strategy.hpp"
#include "clgauge/tune/tune.hpp"

namespace clgauge {

/// Chooses the strategy for `tuning`, which has its name, sizes and space size, and notes it there. It starts
/// from the fastest trials in `options.start_from`, and in those of the `finished` tunings that have its
/// name.
std::unique_ptr<Strategy> begin_strategy(Tuning& tuning, const Space& space, const TuneOptions& options,
                                         const std::vector<Tuning>& finished);

/// What a strategy is told of a result.
inline double cost_of(const Measurement& result) { return result.ok() ? result.median.count() : failed_cost; }

}  // namespace clgauge
