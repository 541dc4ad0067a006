#include "clgauge/trace/layer/kernels.hpp"

namespace clgauge::layer {
namespace {

using Kernels = Registry<cl_kernel, KernelObject>;

cl_kernel create_kernel(cl_program program, const char* name, cl_int* error) {
  auto* const handle = driver.clCreateKernel(program, name, error);
  per_process<Kernels>().put(handle, nullptr);
  return handle;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* handles, cl_uint* count_out) {
  cl_uint count = 0;
  const auto code = driver.clCreateKernelsInProgram(program, room, handles, &count);
  if (code != CL_SUCCESS) return code;
  for (cl_uint i = 0; handles != nullptr && i < count; ++i) per_process<Kernels>().put(handles[i], nullptr);
  if (count_out != nullptr) *count_out = count;
  return code;
}

cl_kernel clone_kernel(cl_kernel original, cl_int* error) {
  auto* const handle = driver.clCloneKernel(original, error);
  const auto known = handle != nullptr ? find_kernel(original) : nullptr;
  if (known) per_process<Kernels>().put(handle, std::make_shared<KernelObject>(*known))->handle = handle;
  return handle;
}

cl_int set_argument(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  const auto code = driver.clSetKernelArg(handle, index, size, value);
  if (const auto kernel = code == CL_SUCCESS ? find_kernel(handle) : nullptr)
    kernel->arguments[index] = {size,
                                value != nullptr ? std::string(static_cast<const char*>(value), size) : ""};
  return code;
}

cl_int set_svm_argument(cl_kernel handle, cl_uint index, const void* pointer) {
  const auto code = driver.clSetKernelArgSVMPointer(handle, index, pointer);
  if (const auto kernel = code == CL_SUCCESS ? find_kernel(handle) : nullptr)
    kernel->arguments[index] = {.is_svm = true};
  return code;
}

cl_int set_execution_info(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void* value) {
  const auto code = driver.clSetKernelExecInfo(handle, name, size, value);
  if (const auto kernel = code == CL_SUCCESS ? find_kernel(handle) : nullptr)
    kernel->reaches_svm = kernel->reaches_svm || name == CL_KERNEL_EXEC_INFO_SVM_PTRS;
  return code;
}

}  // namespace

std::shared_ptr<KernelObject> find_kernel(cl_kernel handle) {
  if (auto known = per_process<Kernels>().find(handle)) return known;
  auto kernel = std::make_shared<KernelObject>();
  kernel->handle = handle;
  kernel->name = ask_text(driver.clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
  if (kernel->name.empty()) return nullptr;
  kernel->program = find_program(ask<cl_program>(driver.clGetKernelInfo, handle, CL_KERNEL_PROGRAM));
  kernel->key = key_of(kernel->name, kernel->program->key);
  return per_process<Kernels>().put(handle, std::move(kernel));
}

void hook_kernels(cl_icd_dispatch& table) {
  table.clCreateKernel = create_kernel;
  table.clCreateKernelsInProgram = create_kernels;
  table.clCloneKernel = clone_kernel;
  if (!layer_options().needs_arguments()) return;
  table.clSetKernelArg = set_argument;
  table.clSetKernelArgSVMPointer = set_svm_argument;
  table.clSetKernelExecInfo = set_execution_info;
}

}  // namespace clgauge::layer
