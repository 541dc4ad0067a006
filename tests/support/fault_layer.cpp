// A loader layer that makes the driver beneath it misbehave as real ones do. CLGAUGE_TEST_FAULT picks how.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string_view>

namespace {

const cl_icd_dispatch* driver = nullptr;
cl_icd_dispatch faulty{};

bool fault_is(std::string_view name) {
  const char* const fault = std::getenv("CLGAUGE_TEST_FAULT");
  return fault != nullptr && name == fault;
}

cl_int answer(const void* value, size_t length, size_t room, void* into, size_t* length_out) {
  if (into != nullptr && room < length) return CL_INVALID_VALUE;
  if (into != nullptr) std::memcpy(into, value, length);
  if (length_out != nullptr) *length_out = length;
  return CL_SUCCESS;
}

cl_int profiling_info(cl_event event, cl_profiling_info name, size_t room, void* into, size_t* length) {
  if (fault_is("no_stamps")) return CL_PROFILING_INFO_NOT_AVAILABLE;
  cl_ulong stamp = 0;
  cl_ulong start = 0;
  if (const auto code = driver->clGetEventProfilingInfo(event, name, sizeof stamp, &stamp, nullptr))
    return code;
  driver->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr);
  const bool is_end = name == CL_PROFILING_COMMAND_END;
  static int ends = 0;
  if (fault_is("zero")) stamp = 0;
  if (fault_is("zero_duration") && is_end) stamp = start;
  if (fault_is("backwards") && is_end) stamp = start - 1000;
  if (fault_is("sometimes_backwards") && is_end && ++ends % 7 == 0) stamp = start - 1000;
  if (fault_is("slow_clock")) stamp /= 42;
  if (fault_is("slightly_slow_clock")) stamp = stamp / 10 * 8;
  if (fault_is("fast_clock")) stamp *= 3;
  if (fault_is("short_durations") && is_end) stamp = start + (stamp - start) / 42;
  return answer(&stamp, sizeof stamp, room, into, length);
}

cl_command_queue create_queue(cl_context context, cl_device_id device, const cl_queue_properties* properties,
                              cl_int* error) {
  if (fault_is("no_profiling") && properties != nullptr && properties[0] == CL_QUEUE_PROPERTIES &&
      (properties[1] & CL_QUEUE_PROFILING_ENABLE) != 0) {
    *error = CL_INVALID_QUEUE_PROPERTIES;
    return nullptr;
  }
  return driver->clCreateCommandQueueWithProperties(context, device, properties, error);
}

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

cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                  void* into, size_t* length) {
  const size_t stated = 16;
  if ((fault_is("understated_limit") || fault_is("low_limit")) && name == CL_KERNEL_WORK_GROUP_SIZE) {
    return answer(&stated, sizeof stated, room, into, length);
  }
  return driver->clGetKernelWorkGroupInfo(kernel, device, name, room, into, length);
}

/// Appends "WHAT START END" to the file that CLGAUGE_TEST_LOG names, for tests of what ran when.
void log_span(const char* what, std::chrono::steady_clock::time_point start) {
  if (const char* const file = std::getenv("CLGAUGE_TEST_LOG")) {
    std::ofstream(file, std::ios::app) << what << ' ' << start.time_since_epoch().count() << ' '
                                       << std::chrono::steady_clock::now().time_since_epoch().count() << '\n';
  }
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                     void (*notify)(cl_program, void*), void* data) {
  if (fault_is("hanging_compiler") && std::strstr(options, "-DMODE=8") != nullptr) ::pause();
  const auto start = std::chrono::steady_clock::now();
  const auto code = driver->clBuildProgram(program, count, devices, options, notify, data);
  log_span("build", start);
  return code;
}

cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                      const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_list,
                      cl_event* event) {
  // After one launch of 96 work-items a group, every launch in the process fails.
  static bool poisoned = false;
  poisoned = poisoned || (fault_is("poisoned_context") && local != nullptr && local[0] == 96);
  log_span("launch", std::chrono::steady_clock::now());
  if (poisoned) return CL_OUT_OF_RESOURCES;
  if (fault_is("low_limit") && local != nullptr && local[0] > 16) return CL_INVALID_WORK_GROUP_SIZE;
  if (fault_is("idle_kernels")) return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list,
                                        event);
}

}  // namespace

extern "C" cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                                 size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
}

extern "C" cl_int clInitLayer(cl_uint /*num_entries*/, const cl_icd_dispatch* target_dispatch,
                              cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  driver = target_dispatch;
  faulty.clGetEventProfilingInfo = profiling_info;
  faulty.clCreateCommandQueueWithProperties = create_queue;
  faulty.clBuildProgram = build_program;
  faulty.clGetDeviceInfo = device_info;
  faulty.clGetKernelWorkGroupInfo = group_info;
  faulty.clEnqueueNDRangeKernel = enqueue_kernel;
  *layer_dispatch_ret = &faulty;
  *num_entries_ret = sizeof faulty / sizeof(void*);
  return CL_SUCCESS;
}
