#pragma once

#include <string_view>

// The worker's half of spec_pairs(). For each {"device", "workloads", "first", "seed"} it says which side is
// {"running"}, and ends with {"times", "warnings"} or a failed Measurement.

namespace clgauge {

inline constexpr std::string_view interleaving_role = "ab-specs";

/// In such a worker, serves and exits. Otherwise returns at once.
void serve_interleaving();

}  // namespace clgauge
