#pragma once

#include "clgauge/simulate/module/group_run.hpp"
#include "clgauge/simulate/wire/module.hpp"

namespace clgauge::simulator {

/// Runs as many of the launch's work-groups as the request allows. `running` points to each in its turn.
void run_sample(const oclgrind::KernelInvocation& launch, const LaunchRequest& request,
                LaunchOutcome& outcome, GroupRun*& running);

}  // namespace clgauge::simulator
