#pragma once

#include <string>
#include <vector>

#include "clgauge/results/tuning.hpp"

namespace clgauge {

/// C89. For each name, an array of its winners; where it has only one, macros as well.
std::string tunings_as_c_header(const std::vector<Tuning>& tunings);

/// One row for each trial.
std::string tunings_as_csv(const std::vector<Tuning>& tunings);

}  // namespace clgauge
