#pragma once

#include "clgauge/results/trace_summary.hpp"

namespace clgauge {

/// What in the tables wastes time, each with its remedy, and the most time first.
std::vector<TraceSummary::Hint> find_hints(const TraceSummary& summary);

}  // namespace clgauge
