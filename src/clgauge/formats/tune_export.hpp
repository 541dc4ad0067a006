#pragma once

#include <string>
#include <vector>

#include "clgauge/results/tuning.hpp"

namespace clgauge {

/// "local_x", which no parameter of a spec may be called.
inline std::string local_side_name(std::size_t dimension) { return std::string("local_") + "xyz"[dimension]; }
/// For formats and searches that know only parameters.
Settings parameters_and_local(const TuningTrial& trial);

/// C89. For each name, an array of its winners; where it has only one, macros as well.
std::string tunings_as_c_header(const std::vector<Tuning>& tunings);

/// One row for each trial.
std::string tunings_as_csv(const std::vector<Tuning>& tunings);

}  // namespace clgauge
