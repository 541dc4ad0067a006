#pragma once

#include "clgauge/tune/execution/survey.hpp"

namespace clgauge {

/// For each station: as many workers as it has cores, as fit in memory, and as its share of `builds` can
/// repay the start of.
std::vector<std::size_t> default_job_counts(const std::vector<Station>& stations, const Survey& survey,
                                            double builds);

}  // namespace clgauge
