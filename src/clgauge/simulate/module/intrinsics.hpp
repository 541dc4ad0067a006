#pragma once

namespace clgauge::simulator {

/// Teaches Oclgrind the rest of LLVM's intrinsics. The optimiser makes them of rotations, abs() and the like.
void add_missing_intrinsics();

}  // namespace clgauge::simulator
