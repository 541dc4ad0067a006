// Whatever the fault, a handle is refused once its last reference is released, as by Intel's CPU runtime. The
// specification allows that even while other objects keep the object itself in being.

#include <mutex>
#include <tuple>
#include <type_traits>
#include <unordered_map>

#include "faults.hpp"

namespace fault_layer {
namespace {

template <class T>
constexpr cl_int refusal = CL_SUCCESS;
template <>
constexpr cl_int refusal<cl_context> = CL_INVALID_CONTEXT;
template <>
constexpr cl_int refusal<cl_command_queue> = CL_INVALID_COMMAND_QUEUE;
template <>
constexpr cl_int refusal<cl_mem> = CL_INVALID_MEM_OBJECT;
template <>
constexpr cl_int refusal<cl_sampler> = CL_INVALID_SAMPLER;
template <>
constexpr cl_int refusal<cl_program> = CL_INVALID_PROGRAM;
template <>
constexpr cl_int refusal<cl_kernel> = CL_INVALID_KERNEL;
template <>
constexpr cl_int refusal<cl_event> = CL_INVALID_EVENT;

template <class T>
concept Counted = refusal<T> != CL_SUCCESS;

/// The references that the program holds. A handle that an extension made is not known, and passes.
class References {
 public:
  void created(const void* handle) {
    const std::scoped_lock lock(mutex_);
    if (handle != nullptr) counts_[handle] = 1;
  }

  /// False, with no change, for a handle that has been released.
  bool add(const void* handle, int change) {
    const std::scoped_lock lock(mutex_);
    const auto found = counts_.find(handle);
    if (found == counts_.end()) return true;
    if (found->second == 0) return false;
    found->second += change;
    return true;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<const void*, int> counts_;
};

References& references() {
  // Never destroyed, since programs release handles from their own destructors.
  static auto* const all = new References;
  return *all;
}

/// Looks at a call's arguments in turn. A list of handles follows its length.
struct ArgumentCheck {
  template <class T>
  void operator()(T argument) {
    if constexpr (std::is_same_v<T, cl_uint>) length = argument;
    if constexpr (Counted<T>) {
      if (!references().add(argument, change)) code = refusal<T>;
    }
  }

  template <Counted T>
  void operator()(const T* list) {
    for (cl_uint i = 0; list != nullptr && i < length; ++i) (*this)(list[i]);
  }

  int change;
  cl_uint length = 0;
  cl_int code = CL_SUCCESS;
};

/// The other hooks, and where there is none, the driver.
cl_icd_dispatch unchecked{};

template <auto Call, int Change, class Result, class... Arguments>
Result checked_call(Arguments... arguments) {
  ArgumentCheck check{Change};
  (check(arguments), ...);
  const std::tuple all(arguments...);
  if (check.code != CL_SUCCESS) {
    if constexpr (std::is_pointer_v<Result>) {
      if (cl_int* const error = std::get<sizeof...(Arguments) - 1>(all)) *error = check.code;
      return nullptr;
    } else {
      return check.code;
    }
  }
  const Result result = (unchecked.*Call)(arguments...);
  if constexpr (Counted<Result>) references().created(result);
  if constexpr ((std::is_same_v<Arguments, cl_event*> || ...)) {
    const bool succeeded = (result == Result{}) != std::is_pointer_v<Result>;
    if (auto* const event = std::get<cl_event*>(all); event != nullptr && succeeded)
      references().created(*event);
  }
  return result;
}

template <int Change, auto... Calls>
void check_calls(cl_icd_dispatch& table) {
  ((unchecked.*Calls = table.*Calls != nullptr ? table.*Calls : driver->*Calls), ...);
  ((table.*Calls = checked_call<Calls, Change>), ...);
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count_out) {
  cl_uint count = 0;
  const auto code = driver->clCreateKernelsInProgram(program, room, kernels, &count);
  for (cl_uint i = 0; code == CL_SUCCESS && kernels != nullptr && i < count; ++i)
    references().created(kernels[i]);
  if (count_out != nullptr) *count_out = count;
  return code;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  void* handle = nullptr;
  if (value != nullptr && size == sizeof handle) std::memcpy(&handle, value, size);
  return references().add(handle, 0) ? driver->clSetKernelArg(kernel, index, size, value)
                                     : CL_INVALID_MEM_OBJECT;
}

}  // namespace

void hook_lifetimes(cl_icd_dispatch& table) {
  using T = cl_icd_dispatch;
  table.clCreateKernelsInProgram = create_kernels;
  table.clSetKernelArg = set_argument;
  check_calls<1, &T::clRetainContext, &T::clRetainCommandQueue, &T::clRetainMemObject, &T::clRetainSampler,
              &T::clRetainProgram, &T::clRetainKernel, &T::clRetainEvent>(table);
  check_calls<-1, &T::clReleaseContext, &T::clReleaseCommandQueue, &T::clReleaseMemObject,
              &T::clReleaseSampler, &T::clReleaseProgram, &T::clReleaseKernel, &T::clReleaseEvent>(table);
  // Every call that makes a handle must be here, or a new one at an old address would be refused.
  check_calls<0, &T::clCreateContext, &T::clCreateContextFromType, &T::clCreateCommandQueue,
              &T::clCreateCommandQueueWithProperties, &T::clCreateBuffer, &T::clCreateBufferWithProperties,
              &T::clCreateSubBuffer, &T::clCreateImage, &T::clCreateImageWithProperties, &T::clCreateImage2D,
              &T::clCreateImage3D, &T::clCreatePipe, &T::clCreateSampler, &T::clCreateSamplerWithProperties,
              &T::clCreateProgramWithSource, &T::clCreateProgramWithBinary, &T::clCreateProgramWithIL,
              &T::clCreateProgramWithBuiltInKernels, &T::clLinkProgram, &T::clCreateKernel,
              &T::clCreateKernelsInProgram, &T::clCloneKernel, &T::clCreateUserEvent>(table);
  check_calls<0, &T::clEnqueueNDRangeKernel, &T::clEnqueueTask, &T::clEnqueueNativeKernel,
              &T::clEnqueueMarker, &T::clEnqueueMarkerWithWaitList, &T::clEnqueueBarrierWithWaitList,
              &T::clEnqueueReadBuffer, &T::clEnqueueWriteBuffer, &T::clEnqueueCopyBuffer,
              &T::clEnqueueFillBuffer, &T::clEnqueueReadBufferRect, &T::clEnqueueWriteBufferRect,
              &T::clEnqueueCopyBufferRect, &T::clEnqueueReadImage, &T::clEnqueueWriteImage,
              &T::clEnqueueCopyImage, &T::clEnqueueFillImage, &T::clEnqueueCopyImageToBuffer,
              &T::clEnqueueCopyBufferToImage, &T::clEnqueueMapBuffer, &T::clEnqueueMapImage,
              &T::clEnqueueUnmapMemObject, &T::clEnqueueMigrateMemObjects, &T::clEnqueueSVMFree,
              &T::clEnqueueSVMMemcpy, &T::clEnqueueSVMMemFill, &T::clEnqueueSVMMap, &T::clEnqueueSVMUnmap,
              &T::clEnqueueSVMMigrateMem>(table);
  check_calls<0, &T::clGetContextInfo, &T::clGetCommandQueueInfo, &T::clGetMemObjectInfo, &T::clGetImageInfo,
              &T::clGetSupportedImageFormats, &T::clGetSamplerInfo, &T::clGetProgramInfo,
              &T::clGetProgramBuildInfo, &T::clGetKernelInfo, &T::clGetKernelArgInfo,
              &T::clGetKernelWorkGroupInfo, &T::clGetEventInfo, &T::clGetEventProfilingInfo,
              &T::clBuildProgram, &T::clCompileProgram, &T::clSetKernelArg, &T::clSetUserEventStatus,
              &T::clSetEventCallback, &T::clWaitForEvents, &T::clFlush, &T::clFinish>(table);
}

}  // namespace fault_layer
