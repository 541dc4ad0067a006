#pragma once

#include <string_view>
#include <vector>

#include "clgauge/opencl/device.hpp"

namespace clgauge {

/// The rules of select_device(), over any list.
Device choose_device(const std::vector<Platform>& platforms, std::string_view selector);

/// Software that stands in for a GPU or an FPGA, and may give that as its type. Only its name tells.
bool is_emulator(const DeviceInfo& device);

/// Throws NoDeviceError, with what to install, unless some platform has a device.
void require_any_device(const std::vector<Platform>& platforms);

}  // namespace clgauge
