#pragma once

#include "clgauge/trace/layer/kernels.hpp"
#include "clgauge/trace/layer/queues.hpp"

namespace clgauge::layer {

struct Parameter {
  std::string name;
  /// Without a pointer's star.
  std::string type;
  cl_kernel_arg_address_qualifier space;
  /// Nothing for a struct, and for a typedef that the driver decides.
  std::optional<ElementType> element{};
};

/// Builds a copy of the program to learn them, since adding -cl-kernel-arg-info to the program's own build
/// would change what it reads back and caches. Throws Error.
std::shared_ptr<const std::vector<Parameter>> read_parameters(const KernelObject& kernel, const Queue& queue);

}  // namespace clgauge::layer
