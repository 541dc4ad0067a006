#pragma once

#include <cstddef>
#include <string>

#include "clgauge/core/device_info.hpp"

namespace clgauge {

/// The size in bytes. Throws InputError, which starts with `place`, if it is 0 or over the device's limit.
std::size_t allocation_size(const DeviceInfo& device, std::size_t count, std::size_t element_size,
                            const std::string& place);

}  // namespace clgauge
