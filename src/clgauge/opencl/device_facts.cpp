#include "clgauge/opencl/device_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "clgauge/core/text.hpp"
#include "clgauge/opencl/errors.hpp"

namespace clgauge {
namespace {

// Vendors' queries that not every version of the OpenCL headers names.
constexpr cl_device_info amd_topology = 0x4037;
constexpr cl_device_info nvidia_pci_bus = 0x4008;
constexpr cl_device_info nvidia_pci_slot = 0x4009;
constexpr cl_device_info nvidia_pci_domain = 0x400A;

struct AmdTopology {
  static constexpr cl_uint pcie = 1;

  cl_uint type;
  std::array<cl_uchar, 17> unused;
  cl_uchar bus, device, function;
};

/// For what a driver may rightly not know.
template <class T>
std::optional<T> optional_fact(const cl::Device& device, cl_device_info name) {
  T value{};
  if (clGetDeviceInfo(device(), name, sizeof value, &value, nullptr) != CL_SUCCESS) return std::nullopt;
  return value;
}

std::string format_pci(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function);
}

std::string pci_address(const cl::Device& device, const DeviceInfo& info) {
  if (info.has_extension("cl_khr_pci_bus_info")) {
    if (const auto pci = optional_fact<cl_device_pci_bus_info_khr>(device, CL_DEVICE_PCI_BUS_INFO_KHR)) {
      return format_pci(pci->pci_domain, pci->pci_bus, pci->pci_device, pci->pci_function);
    }
  }
  if (info.has_extension("cl_amd_device_attribute_query")) {
    const auto topology = optional_fact<AmdTopology>(device, amd_topology);
    if (topology && topology->type == AmdTopology::pcie) {
      return format_pci(0, topology->bus, topology->device, topology->function);
    }
  }
  if (info.has_extension("cl_nv_device_attribute_query")) {
    const auto bus = optional_fact<cl_uint>(device, nvidia_pci_bus);
    const auto slot = optional_fact<cl_uint>(device, nvidia_pci_slot);
    const auto domain = optional_fact<cl_uint>(device, nvidia_pci_domain);
    if (bus && slot) return format_pci(domain.value_or(0), *bus, *slot >> 3U, *slot & 7U);
  }
  return {};
}

// Some drivers set every bit that could apply; such a device runs on the CPU.
DeviceType device_type(cl_device_type bits) {
  if ((bits & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
  if ((bits & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
  return (bits & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceType::accelerator : DeviceType::other;
}

SvmCapabilities svm_capabilities(const cl::Device& device) {
  const auto bits = optional_fact<cl_bitfield>(device, CL_DEVICE_SVM_CAPABILITIES).value_or(0);
  return {.coarse_grain_buffer = (bits & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0,
          .fine_grain_buffer = (bits & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0,
          .fine_grain_system = (bits & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0,
          .atomics = (bits & CL_DEVICE_SVM_ATOMICS) != 0};
}

void read_identity(const cl::Device& device, DeviceInfo& info) {
  info.name = trim(device.getInfo<CL_DEVICE_NAME>());
  info.vendor = trim(device.getInfo<CL_DEVICE_VENDOR>());
  info.type = device_type(device.getInfo<CL_DEVICE_TYPE>());
  info.platform = trim(cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>());
  info.driver = trim(device.getInfo<CL_DRIVER_VERSION>());
  info.opencl_version = trim(device.getInfo<CL_DEVICE_VERSION>());
  info.available = device.getInfo<CL_DEVICE_AVAILABLE>() != 0;
  info.has_compiler = device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != 0;
  if (info.has_compiler) info.opencl_c_version = trim(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>());
  info.extensions = split(trim(device.getInfo<CL_DEVICE_EXTENSIONS>()), " ");
  info.pci_address = pci_address(device, info);
}

void read_capacities(const cl::Device& device, DeviceInfo& info) {
  info.compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const auto clock = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
  info.clock_mhz = clock > 1 ? clock : 0;  // Adreno says 1 MHz.
  info.float_vector_width = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>();
  info.global_memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  info.local_memory_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  info.cache_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
  info.max_allocation_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  info.buffer_alignment_bytes = device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;
  info.shares_host_memory = optional_fact<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY).value_or(0) != 0;
  info.has_images = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != 0;
  info.max_group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
  auto extent = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  extent.resize(info.max_group_extent.size(), 1);
  std::ranges::copy(extent, info.max_group_extent.begin());
  info.svm = svm_capabilities(device);
  info.timer_resolution = std::chrono::nanoseconds(device.getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>());
}

}  // namespace

DeviceInfo query_device_facts(const cl::Device& device) {
  DeviceInfo info;
  checked([&] {
    read_identity(device, info);
    read_capacities(device, info);
  });
  return info;
}

}  // namespace clgauge
