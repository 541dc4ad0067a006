#include "clgauge/opencl/device.hpp"

#include <algorithm>
#include <cstdlib>

#include "clgauge/opencl/device_facts.hpp"
#include "clgauge/opencl/device_selection.hpp"
#include "clgauge/opencl/errors.hpp"
#include "clgauge/opencl/quirks.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

std::vector<cl::Platform> platform_handles() {
  cl_uint count = 0;
  cl_int code = CL_SUCCESS;
  keeping_driver_list([&] { code = clGetPlatformIDs(0, nullptr, &count); });
  std::vector<cl::Platform> handles;
  if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0)) return handles;
  checked([&] { cl::Platform::get(&handles); });
  return handles;
}

std::vector<cl::Device> device_handles(const cl::Platform& platform) {
  std::vector<cl::Device> handles;
  try {
    platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
  } catch (const cl::Error&) {
    return {};  // A driver left over from removed hardware must not hide the other platforms.
  }
  return handles;
}

}  // namespace

std::vector<Platform> list_platforms() {
  std::vector<Platform> platforms;
  std::size_t device_count = 0;
  for (const auto& handle : platform_handles()) {
    auto platform = checked([&] {
      return Platform{
          handle, trim(handle.getInfo<CL_PLATFORM_NAME>()), trim(handle.getInfo<CL_PLATFORM_VERSION>()), {}};
    });
    for (const auto& device : device_handles(handle)) {
      auto info = query_device_facts(device);
      info.index = device_count++;
      info.platform_index = platforms.size();
      platform.devices.push_back({device, std::move(info)});
    }
    platforms.push_back(std::move(platform));
  }
  return platforms;
}

std::vector<Device> list_devices() {
  std::vector<Device> devices;
  for (auto& platform : list_platforms()) std::ranges::move(platform.devices, std::back_inserter(devices));
  return devices;
}

DeviceInfo device_info(const cl::Device& device) {
  for (auto& listed : list_devices()) {
    if (listed.handle() == device()) return std::move(listed.info);
  }
  return query_device_facts(device);  // A sub-device is in no list.
}

Device select_device(std::string_view selector) {
  const char* const from_environment = std::getenv("CLGAUGE_DEVICE");
  if (selector.empty() && from_environment != nullptr) selector = from_environment;
  return choose_device(list_platforms(), selector);
}

}  // namespace clgauge
