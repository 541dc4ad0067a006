#pragma once

#include "clgauge/trace/host/hot_launches.hpp"

namespace clgauge {

/// Runs the program with and without the searches' winners, in turns, and rejects each that gives another
/// result there or is not shown to be faster. Returns the gain of the others, without its launches. Throws
/// Interrupted after Ctrl-C, and InputError if the program fails by itself.
ProgramGain try_in_program(CapturedProgram& program, const ProgramTuneOptions& options);

}  // namespace clgauge
