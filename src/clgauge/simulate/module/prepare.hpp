#pragma once

#include <string>

#include "clgauge/simulate/wire/module.hpp"

namespace clgauge::simulator {

/// Marks the value that a variable has before its first assignment.
inline constexpr const char* unassigned_mark = "clgauge.unassigned";

/// Inlines every function. For counting, it then optimises much as a GPU's compiler does. For checking it
/// only moves variables out of memory, since an optimiser may remove the very fault.
std::string prepare_bitcode(const std::string& bitcode, SimulationPurpose purpose);

}  // namespace clgauge::simulator
