#include "clgauge/opencl/allocation.hpp"

#include <fmt/format.h>

#include "clgauge/core/error.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {

std::size_t allocation_size(const DeviceInfo& device, std::size_t count, std::size_t element_size,
                            const std::string& place) {
  if (count == 0) throw InputError(place + ": OpenCL has no empty buffers. Give it at least one element.");
  const auto most = device.max_allocation_bytes / element_size;
  if (count > most) {
    throw InputError(fmt::format(
        "{}: {} elements of {} are over the device's limit of {} for one buffer. "
        "Use at most {}.",
        place, count, format_bytes(element_size), format_bytes(device.max_allocation_bytes), most));
  }
  return count * element_size;
}

}  // namespace clgauge
