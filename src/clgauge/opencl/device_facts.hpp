#pragma once

#include "clgauge/core/device_info.hpp"
#include "clgauge/opencl/cl.hpp"

namespace clgauge {

/// Everything but the indices, which only a listing can give.
DeviceInfo query_device_facts(const cl::Device& device);

}  // namespace clgauge
