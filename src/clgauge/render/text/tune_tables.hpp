#pragma once

#include <string>

#include "clgauge/results/tuning.hpp"

namespace clgauge {

bool is_same_candidate(const TuningTrial& trial, const std::optional<TuningTrial>& other);

/// "saxpy n=1024"
std::string tuning_title(const Tuning& tuning);

/// "TILE=16 ROWS=4, local 16x4"
std::string describe_candidate(const TuningTrial& trial);

/// For a terminal: the leaders, the winner's speed-ups, and each kind of failure with an example.
std::string tuning_as_text(const Tuning& tuning);

}  // namespace clgauge
