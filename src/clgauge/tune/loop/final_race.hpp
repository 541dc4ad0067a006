#pragma once

#include <vector>

#include "clgauge/tune/execution/survey.hpp"
#include "clgauge/tune/persistence/ledger.hpp"

namespace clgauge {

/// The leaders of the search, the fastest within the stated limit, the baseline and the heuristic.
std::vector<Outcome> choose_finalists(const Ledger& ledger, const Survey& survey);

/// Measures the finalists again, interleaved, unless the ledger has that race. One that fails now loses its
/// place, and the race starts over.
void run_final_race(WorkerPool& pool, Ledger& ledger, const Survey& survey, Seconds budget);

/// Fills in the winner, the leaders and the yardsticks: from the race, or else from the search.
void declare_results(Tuning& tuning, const Ledger& ledger, const Survey& survey);

}  // namespace clgauge
