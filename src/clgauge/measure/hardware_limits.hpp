#pragma once

#include "clgauge/results/profile.hpp"

namespace clgauge {

/// What NVML's facts allow at the highest clocks. Empty without it.
HardwareLimits hardware_limits(const DeviceInfo& device);

}  // namespace clgauge
