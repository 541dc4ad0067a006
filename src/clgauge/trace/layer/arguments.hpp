#pragma once

#include "clgauge/trace/layer/kernels.hpp"
#include "clgauge/trace/layer/queues.hpp"

namespace clgauge::layer {

struct MemoryPart {
  cl_mem memory;
  std::size_t offset;
  std::size_t bytes;
};

struct CapturedArgument {
  ArgumentRecord record;
  std::string name{};
  std::string value{};
  /// For a buffer, the allocation that it lies in, from `origin` on. For an image, the image. The program may
  /// have released a sub-buffer's parent, so this only tells allocations apart.
  cl_mem memory = nullptr;
  std::size_t origin = 0;
  /// Where its content is read from, in order.
  std::vector<MemoryPart> parts{};
};

/// The kernel's present arguments. Of buffers that overlap, the first in memory grows to cover them all, and
/// the others become its aliases. Throws Error with the reason why a spec cannot hold them.
std::vector<CapturedArgument> describe_arguments(const KernelObject& kernel, const Queue& queue);

}  // namespace clgauge::layer
