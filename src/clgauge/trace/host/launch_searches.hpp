#pragma once

#include "clgauge/trace/host/hot_launches.hpp"

namespace clgauge {

/// Tunes each captured launch with its share of the budget, and only replays one that has nothing to vary.
/// Throws Interrupted after Ctrl-C.
void search_hot_launches(CapturedProgram& program, const ProgramTuneOptions& options);

}  // namespace clgauge
