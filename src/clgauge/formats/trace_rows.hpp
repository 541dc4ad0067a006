#pragma once

#include "clgauge/formats/recorded_run.hpp"
#include "clgauge/formats/saved_trace.hpp"

namespace clgauge {

inline constexpr const char* launch_count_row = "count/launches";

/// What `compare` and `ab --trace` take from a trace: the device time of each kernel and kind of transfer,
/// and the counts of launches, bytes and builds. Kernels go by name, since a change gives them another
/// program. There are no rows if nothing was enqueued.
RecordedRun rows_of_trace(const SavedTrace& trace);

}  // namespace clgauge
