#pragma once

#include "clgauge/trace/host/program_runs.hpp"

namespace clgauge {

/// Rejects the winners that change what the program computes, or make it fail. Its runs also fill the
/// driver's cache with the tuned kernels.
void check_results_in_program(const ProgramRuns& runs);

}  // namespace clgauge
