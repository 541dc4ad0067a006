#pragma once

#include "clgauge/trace/host/hot_launches.hpp"

namespace clgauge {

inline constexpr Seconds default_program_budget{60};

/// All of `tune -- PROGRAM`. It updates the tune file only at the end, with tunings that say how they did in
/// the program. Throws InputError, and Interrupted after Ctrl-C.
ProgramGain tune_program(ProgramTuneOptions options);

}  // namespace clgauge
