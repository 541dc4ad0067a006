#pragma once

#include <string>

#include "clgauge/results/run_report.hpp"

namespace clgauge {

inline constexpr int run_format_version = 1;

/// Google Benchmark's JSON, with our own under the key "clgauge". `aggregates_only` leaves the single
/// repetitions of a repeated benchmark out of Google Benchmark's rows.
std::string run_as_json(const RunReport& report, bool aggregates_only);
/// Google Benchmark's columns, then `verified` and the counters.
std::string run_as_csv(const RunReport& report, bool aggregates_only);

}  // namespace clgauge
