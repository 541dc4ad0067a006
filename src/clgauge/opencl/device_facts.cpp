#include "clgauge/opencl/device_facts.hpp"

#include <algorithm>
#include <optional>

#include "clgauge/device/device_query.hpp"
#include "clgauge/opencl/errors.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

/// For what a driver may rightly not know.
template <class T>
std::optional<T> optional_fact(const cl::Device& device, cl_device_info name) {
  T value{};
  if (clGetDeviceInfo(device(), name, sizeof value, &value, nullptr) != CL_SUCCESS) return std::nullopt;
  return value;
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

void read_description(const cl::Device& device, DeviceInfo& info) {
  info.vendor = trim(device.getInfo<CL_DEVICE_VENDOR>());
  info.type = device_type(device.getInfo<CL_DEVICE_TYPE>());
  info.opencl_version = trim(device.getInfo<CL_DEVICE_VERSION>());
  info.available = device.getInfo<CL_DEVICE_AVAILABLE>() != 0;
  info.has_compiler = device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != 0;
  if (info.has_compiler) info.opencl_c_version = trim(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>());
}

void read_capacities(const cl::Device& device, DeviceInfo& info) {
  const auto clock = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
  info.clock_mhz = clock > 1 ? clock : 0;  // Adreno says 1 MHz.
  info.float_vector_width = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>();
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
  auto info = query_identifying_facts({clGetDeviceInfo, clGetPlatformInfo, clGetDeviceIDs}, device());
  checked([&] {
    read_description(device, info);
    read_capacities(device, info);
  });
  return info;
}

}  // namespace clgauge
