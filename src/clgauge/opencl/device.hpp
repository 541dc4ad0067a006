#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clgauge/core/device_info.hpp"
#include "clgauge/opencl/cl.hpp"

namespace clgauge {

struct Device {
  cl::Device handle;
  DeviceInfo info;
};

struct Platform {
  cl::Platform handle;
  std::string name;
  std::string version;
  std::vector<Device> devices;
};

/// Empty where no driver is installed.
std::vector<Platform> list_platforms();
/// The devices of all platforms.
std::vector<Device> list_devices();

/// The facts of a device that the caller holds.
DeviceInfo device_info(const cl::Device& device);

/// `selector` is an index, "platform:device", a type ("gpu", "cpu", "accelerator"), the nth of a type
/// ("gpu:1"), or part of a device's, a board's or a platform's name. If it is empty, CLGAUGE_DEVICE is used;
/// without that, an accelerator, else a GPU, else a CPU, else an emulator. Throws NoDeviceError, which lists
/// what there is.
Device select_device(std::string_view selector = {});

}  // namespace clgauge
