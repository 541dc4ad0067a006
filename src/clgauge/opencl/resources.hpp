#pragma once

#include "clgauge/core/kernel_resources.hpp"
#include "clgauge/opencl/kernel.hpp"

namespace clgauge {

/// Without the local memory that arguments add.
KernelResources resources_of(const Kernel& kernel);

/// Fills in the registers and the spills, if the log of NVIDIA's compiler has them for that kernel.
void read_nvidia_build_log(std::string_view log, const std::string& kernel, KernelResources& resources);

}  // namespace clgauge
