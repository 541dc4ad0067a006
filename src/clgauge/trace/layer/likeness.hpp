#pragma once

#include "clgauge/trace/layer/kernels.hpp"

namespace clgauge::layer {

/// Equal in two launches, of any run, if an argument has the same value, or is memory of the same size and
/// format that the same arguments share. What the memory holds does not count.
Key likeness_of(const KernelObject& kernel, cl_uint index, ArgumentRule::Kind kind);

}  // namespace clgauge::layer
