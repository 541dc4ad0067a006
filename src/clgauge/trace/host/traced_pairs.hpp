#pragma once

#include "clgauge/compare/program_pairs.hpp"

namespace clgauge {

/// For `ab --trace`: two ordinary programs, whose traces give the rows. One pair of runs serves every row.
/// Throws InputError if the base fails, or launches nothing.
std::unique_ptr<PairSource> traced_pairs(ProgramPairOptions options);

}  // namespace clgauge
