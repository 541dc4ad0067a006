#include "faults.hpp"

namespace fault_layer {
namespace {

cl_int profiling_info(cl_event event, cl_profiling_info name, size_t room, void* into, size_t* length) {
  if (fault_is("no_stamps") || (fault_is("no_stamps_at_16") && latest_local_size == 16))
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  cl_ulong stamp = 0;
  cl_ulong start = 0;
  if (const auto code = driver->clGetEventProfilingInfo(event, name, sizeof stamp, &stamp, nullptr))
    return code;
  driver->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr);
  const bool is_end = name == CL_PROFILING_COMMAND_END;
  static int ends = 0;
  if (fault_is("zero")) stamp = 0;
  if (fault_is("placeholders")) stamp = name - CL_PROFILING_COMMAND_QUEUED;
  if (fault_is("one_nanosecond") && is_end) stamp = start + 1;
  if (fault_is("frozen")) stamp = is_end ? 2000 : 1000;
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

}  // namespace

void hook_clocks(cl_icd_dispatch& table) {
  table.clGetEventProfilingInfo = profiling_info;
  table.clCreateCommandQueueWithProperties = create_queue;
}

}  // namespace fault_layer
