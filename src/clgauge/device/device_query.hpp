#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include "clgauge/core/device_info.hpp"

namespace clgauge {

/// The library passes the loader's functions, and the trace layer those beneath it.
struct DeviceQueries {
  decltype(&clGetDeviceInfo) device_info;
  decltype(&clGetPlatformInfo) platform_info;
  decltype(&clGetDeviceIDs) device_ids;
};

/// Fills in what identity_of() reads, the extensions, the PCI address and the index in the platform. What the
/// driver refuses to say stays empty.
DeviceInfo query_identifying_facts(const DeviceQueries& queries, cl_device_id device);

/// rusticl 22.3's clFinish waits only for the commands that were not yet flushed.
inline bool finishes_early(const DeviceInfo& device) { return device.platform == "rusticl"; }

}  // namespace clgauge
