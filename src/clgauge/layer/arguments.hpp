#pragma once

#include "clgauge/layer/kernels.hpp"

namespace clgauge::layer {

struct CapturedArgument {
  ArgumentRecord record;
  std::string name{};
  std::string value{};
  /// For a buffer, the allocation that it lies in, from `origin` on. For an image, the image.
  cl_mem memory = nullptr;
  std::size_t origin = 0;
};

/// The kernel's present arguments. Of buffers that overlap, the first in memory grows to cover them all, and
/// the others become its aliases. Throws Error with the reason why a spec cannot hold them.
std::vector<CapturedArgument> describe_arguments(const KernelObject& kernel, cl_device_id device);

}  // namespace clgauge::layer
