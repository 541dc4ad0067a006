#pragma once

#include <functional>

#include "clgauge/trace/layer/arguments.hpp"

// Reading the memory of a launch's arguments. It waits for the device, and throws Error.

namespace clgauge::layer {

/// Whether it is a buffer or an image, and no alias.
bool has_content(const CapturedArgument& argument);

/// Until all that the launch would wait for has ended.
void wait_for_device(const Queue& queue, std::span<const cl_event> wait_list = {});

void read_content(const Queue& queue, const CapturedArgument& argument,
                  const std::function<void(std::string_view piece)>& take);

/// Equal keys stand for equal bytes of one type and shape.
Content identify_content(const Queue& queue, const CapturedArgument& argument);

}  // namespace clgauge::layer
