#pragma once

#include "clgauge/tune/execution/pool.hpp"
#include "clgauge/tune/loop/finalist_screen.hpp"
#include "clgauge/tune/persistence/journal.hpp"

namespace clgauge {

/// Searches one workload and races its leaders. After Ctrl-C it gives the best so far, unless the search had
/// not begun: then it throws Interrupted. The tunings `finished` in this run may give it a start.
Tuning tune_workload(const Workload& workload, WorkerPool& pool, Journal& journal, const TuneOptions& options,
                     const std::vector<Tuning>& finished, const FinalistCheck& check);

}  // namespace clgauge
