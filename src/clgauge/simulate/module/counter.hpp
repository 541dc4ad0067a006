#pragma once

#include "clgauge/simulate/module/observer.hpp"
#include "clgauge/simulate/wire/module.hpp"

namespace clgauge::simulator {

/// It adds each work-group's counts to `outcome`.
std::unique_ptr<Observer> make_counter(const oclgrind::KernelInvocation& launch, const KernelCode& code,
                                       const LaunchRequest& request, LaunchOutcome& outcome);

}  // namespace clgauge::simulator
