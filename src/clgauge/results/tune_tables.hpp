#pragma once

#include <string>

#include "clgauge/results/tuning.hpp"

namespace clgauge {

/// "TILE=16 ROWS=4, local 16x4"
std::string describe_candidate(const TuningTrial& trial);

/// For a terminal: the leaders, the winner's speed-ups, and each kind of failure with an example.
std::string tuning_as_text(const Tuning& tuning);

}  // namespace clgauge
