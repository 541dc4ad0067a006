#pragma once

#include "clgauge/tune/journal.hpp"
#include "clgauge/tune/pool.hpp"

namespace clgauge {

/// Searches one workload and races its leaders. After Ctrl-C it gives the best so far, unless the search had
/// not begun: then it throws Interrupted.
Tuning tune_workload(const Workload& workload, WorkerPool& pool, Journal& journal,
                     const TuneOptions& options);

/// As a tune file holds it: the same at all sizes, so that an edit shows which other entries are stale.
std::string fingerprint_text(const Workload& workload);

}  // namespace clgauge
