#pragma once

#include "clgauge/core/measurement.hpp"

namespace clgauge {

/// A running total of the time for which this process's threads were ready but had no core, after an
/// involuntary switch or a wake-up, and of the time that a hypervisor stole from that many average cores.
Seconds time_waited_for_cpu(std::size_t cores = 1);

}  // namespace clgauge
