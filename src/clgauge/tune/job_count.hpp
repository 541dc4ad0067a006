#pragma once

#include "clgauge/tune/survey.hpp"

namespace clgauge {

/// As many workers as there are cores, as fit in memory, and as `builds` can repay the start of.
std::size_t default_job_count(const Survey& survey, std::size_t builds);

}  // namespace clgauge
