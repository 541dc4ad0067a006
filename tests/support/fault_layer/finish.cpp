// rusticl 22.3's clFinish waits only for what has not been flushed, and waiting for an event flushes its
// queue.

#include <atomic>

#include "faults.hpp"

namespace fault_layer {
namespace {

std::atomic<bool> all_is_flushed{false};
cl_icd_dispatch earlier_hooks{};

template <auto Call, bool Flushes, class... Arguments>
cl_int noting_flushes(Arguments... arguments) {
  all_is_flushed = Flushes;
  return (earlier_hooks.*Call != nullptr ? earlier_hooks.*Call : driver->*Call)(arguments...);
}

cl_int finish(cl_command_queue queue) { return all_is_flushed ? CL_SUCCESS : driver->clFinish(queue); }

cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void* into,
                     size_t* length) {
  if (name == CL_PLATFORM_NAME) return answer("rusticl", sizeof "rusticl", room, into, length);
  return driver->clGetPlatformInfo(platform, name, room, into, length);
}

}  // namespace

void hook_finish(cl_icd_dispatch& table) {
  using T = cl_icd_dispatch;
  if (!fault_is("early_finish")) return;
  earlier_hooks = table;
  table.clFlush = noting_flushes<&T::clFlush, true>;
  table.clWaitForEvents = noting_flushes<&T::clWaitForEvents, true>;
  table.clEnqueueNDRangeKernel = noting_flushes<&T::clEnqueueNDRangeKernel, false>;
  table.clEnqueueMarkerWithWaitList = noting_flushes<&T::clEnqueueMarkerWithWaitList, false>;
  table.clFinish = finish;
  table.clGetPlatformInfo = platform_info;
}

}  // namespace fault_layer
