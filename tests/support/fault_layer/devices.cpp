#include "faults.hpp"

namespace fault_layer {
namespace {

cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void* into, size_t* length) {
  const auto give = [&](const auto& value) { return answer(&value, sizeof value, room, into, length); };
  if (fault_is("no_compiler") && name == CL_DEVICE_COMPILER_AVAILABLE) return give(cl_bool{CL_FALSE});
  if (fault_is("gpu") && name == CL_DEVICE_TYPE) return give(cl_device_type{CL_DEVICE_TYPE_GPU});
  if (fault_is("many_units") && name == CL_DEVICE_MAX_COMPUTE_UNITS) return give(cl_uint{4096});
  if (fault_is("other_driver") && name == CL_DRIVER_VERSION) return give("99.0");
  if (fault_is("pci_khr")) {
    if (name == CL_DEVICE_EXTENSIONS) return give("cl_khr_pci_bus_info");
    if (name == CL_DEVICE_PCI_BUS_INFO_KHR) return give(cl_device_pci_bus_info_khr{1, 0x3B, 2, 3});
  }
  if (fault_is("pci_amd")) {
    if (name == CL_DEVICE_EXTENSIONS) return give("cl_amd_device_attribute_query");
    if (name == 0x4037) return answer("\1\0\0\0seventeen unused.\xC1\x02\x03", 24, room, into, length);
  }
  if (fault_is("pci_nvidia")) {
    if (name == CL_DEVICE_EXTENSIONS) return give("cl_nv_device_attribute_query");
    if (name == 0x4008) return give(cl_uint{0x65});
    if (name == 0x4009) return give(cl_uint{2U << 3U | 1U});
  }
  return driver->clGetDeviceInfo(device, name, room, into, length);
}

}  // namespace

void hook_devices(cl_icd_dispatch& table) { table.clGetDeviceInfo = device_info; }

}  // namespace fault_layer
