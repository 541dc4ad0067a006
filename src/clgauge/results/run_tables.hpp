#pragma once

#include <string>
#include <vector>

#include "clgauge/results/run_report.hpp"

namespace clgauge {

/// One table of plain rows; a matrix for a family of bandwidths by size; a table for each local-size sweep.
std::string run_as_tables(const RunReport& report);

/// The failures, skips and warnings, each cause once, with the benchmarks that it concerns.
std::vector<std::string> run_notices(const RunReport& report);

/// "±0.4%"
std::string format_uncertainty(const Measurement& measurement);

}  // namespace clgauge
