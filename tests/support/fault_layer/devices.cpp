#include <algorithm>
#include <array>
#include <cstdint>
#include <sstream>
#include <string>

#include "faults.hpp"

namespace fault_layer {
namespace {

/// The device's entry in a variable that lists one for each, as in "64,8". The last stands for the rest.
std::string entry_for(cl_device_id device, const char* variable) {
  cl_platform_id platform = nullptr;
  driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  std::array<cl_device_id, 8> devices{};
  driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
  const char* const list = std::getenv(variable);
  std::istringstream entries(list != nullptr ? list : "");
  std::string entry;
  for (auto left = std::ranges::find(devices, device) - devices.begin(); left >= 0; --left)
    std::getline(entries, entry, ',');
  return entry;
}

/// With the fault "board", the variable that gives this fact. Each device answers as AMD's do.
const char* variable_for(cl_device_info name) {
  switch (name) {
    case CL_DEVICE_NAME:
      return "FAKE_NAME";
    case 0x4038:
      return "FAKE_BOARD";
    case CL_DRIVER_VERSION:
      return "FAKE_DRIVER";
    case CL_DEVICE_TYPE:
      return "FAKE_TYPE";
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return "FAKE_UNITS";
    case CL_DEVICE_GLOBAL_MEM_SIZE:
      return "FAKE_MEMORY";
    default:
      return nullptr;
  }
}

/// Tests make the device small through PoCL's variables. Other drivers get the same stated limits from here.
cl_int limited_info(cl_device_id device, cl_device_info name, size_t room, void* into, size_t* length) {
  const auto code = driver->clGetDeviceInfo(device, name, room, into, length);
  const auto limit = [&](const char* variable, std::uint64_t unit) {
    const char* const most = std::getenv(variable);
    auto* const value = static_cast<std::uint64_t*>(into);
    if (most != nullptr && value != nullptr && code == CL_SUCCESS)
      *value = std::min<std::uint64_t>(*value, std::stoull(most) * unit);
  };
  if (name == CL_DEVICE_GLOBAL_MEM_SIZE || name == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
    limit("POCL_MEMORY_LIMIT", 1U << 30U);
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) limit("POCL_MAX_WORK_GROUP_SIZE", 1);
  return code;
}

cl_int fixed_faults(cl_device_id device, cl_device_info name, size_t room, void* into, size_t* length) {
  const auto give = [&](const auto& value) { return answer(&value, sizeof value, room, into, length); };
  if (fault_is("no_compiler") && name == CL_DEVICE_COMPILER_AVAILABLE) return give(cl_bool{CL_FALSE});
  if (fault_is("understated_device") && name == CL_DEVICE_MAX_WORK_GROUP_SIZE) return give(size_t{16});
  if (fault_is("gpu") && name == CL_DEVICE_TYPE) return give(cl_device_type{CL_DEVICE_TYPE_GPU});
  if (fault_is("many_units") && name == CL_DEVICE_MAX_COMPUTE_UNITS) return give(cl_uint{4096});
  if (fault_is("other_driver") && name == CL_DRIVER_VERSION) return give("99.0");
  if (fault_is("pci_khr")) {
    if (name == CL_DEVICE_EXTENSIONS) return give("cl_khr_pci_bus_info");
    if (name == CL_DEVICE_PCI_BUS_INFO_KHR) return give(cl_device_pci_bus_info_khr{1, 0x3B, 2, 3});
  }
  if (fault_is("pci_amd") || fault_is("board")) {
    if (name == CL_DEVICE_EXTENSIONS) return give("cl_amd_device_attribute_query");
    if (name == 0x4037) return answer("\1\0\0\0seventeen unused.\xC1\x02\x03", 24, room, into, length);
  }
  if (fault_is("pci_nvidia")) {
    if (name == CL_DEVICE_EXTENSIONS) return give("cl_nv_device_attribute_query");
    if (name == 0x4008) return give(cl_uint{0x65});
    if (name == 0x4009) return give(cl_uint{2U << 3U | 1U});
  }
  return limited_info(device, name, room, into, length);
}

cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void* into, size_t* length) {
  const auto give = [&](const auto& value) { return answer(&value, sizeof value, room, into, length); };
  const auto* const variable = fault_is("board") ? variable_for(name) : nullptr;
  const auto entry = variable != nullptr ? entry_for(device, variable) : "";
  if (entry.empty()) return fixed_faults(device, name, room, into, length);
  if (name == CL_DEVICE_MAX_COMPUTE_UNITS) return give(static_cast<cl_uint>(std::stoul(entry)));
  if (name == CL_DEVICE_TYPE || name == CL_DEVICE_GLOBAL_MEM_SIZE) return give(cl_ulong{std::stoull(entry)});
  return answer(entry.c_str(), entry.size() + 1, room, into, length);
}

}  // namespace

void hook_devices(cl_icd_dispatch& table) { table.clGetDeviceInfo = device_info; }

}  // namespace fault_layer
