#pragma once

#include <vector>

#include "clgauge/tune/execution/workload_probe.hpp"
#include "clgauge/tune/persistence/trial_store.hpp"

namespace clgauge {

/// The leaders of the search, the fastest within the stated limit, the baseline and the heuristic.
std::vector<Outcome> choose_finalists(const TrialStore& store, const WorkloadProbe& probe);

/// Verifies the finalists on other data, measures them again, interleaved, and verifies the winner many
/// times, unless the store has that race. One that fails now loses its place, and the race starts over.
/// So it does if `rejects_any` records a failure for one of them.
void run_final_race(WorkerPool& pool, TrialStore& store, const WorkloadProbe& probe, Seconds budget,
                    const std::function<bool(const std::vector<Outcome>&)>& rejects_any);

/// Fills in the winner, the leaders and the baselines: from the race, or else from the search.
void declare_results(Tuning& tuning, const TrialStore& store, const WorkloadProbe& probe);

}  // namespace clgauge
