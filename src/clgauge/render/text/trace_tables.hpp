#pragma once

#include "clgauge/results/trace_summary.hpp"

namespace clgauge {

/// Without a newline at the end.
std::string trace_as_text(const TraceSummary& summary);

}  // namespace clgauge
