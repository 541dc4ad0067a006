#pragma once

#include "clgauge/opencl/session.hpp"
#include "clgauge/simulate/wire/module.hpp"
#include "clgauge/spec/plan.hpp"

namespace clgauge {

/// Builds the kernel's program as the simulator needs it, and has the session use that from now on.
/// Throws BuildError.
void build_for_simulation(const Session& session, const KernelPlan& kernel, SimulationPurpose purpose);

bool has_fast_math(const std::string& options);

}  // namespace clgauge
