#pragma once

#include "clgauge/results/program_gain.hpp"

namespace clgauge {

/// Each launch with its change or the reason for none. The last lines give the gain.
std::string program_gain_as_text(const ProgramGain& gain);

}  // namespace clgauge
