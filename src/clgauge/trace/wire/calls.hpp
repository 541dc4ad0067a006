#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>

// Every call that the layer hooks or makes, with its number of parameters. The preloaded library passes on
// exactly these.
// clang-format off
#define CLGAUGE_LAYER_CALLS(X) \
  X(clGetPlatformIDs, 3) X(clGetPlatformInfo, 5) X(clGetDeviceIDs, 5) X(clGetDeviceInfo, 5) \
  X(clRetainDevice, 1) X(clReleaseDevice, 1) X(clRetainContext, 1) X(clReleaseContext, 1) \
  X(clCreateCommandQueue, 4) X(clCreateCommandQueueWithProperties, 4) X(clGetCommandQueueInfo, 5) \
  X(clRetainCommandQueue, 1) X(clReleaseCommandQueue, 1) X(clFinish, 1) \
  X(clWaitForEvents, 2) X(clGetEventInfo, 5) X(clGetEventProfilingInfo, 5) X(clRetainEvent, 1) \
  X(clReleaseEvent, 1) X(clCreateUserEvent, 2) X(clSetUserEventStatus, 2) X(clSetEventCallback, 4) \
  X(clCreateProgramWithSource, 5) X(clBuildProgram, 6) X(clCompileProgram, 9) X(clLinkProgram, 9) \
  X(clCreateProgramWithBinary, 7) X(clCreateProgramWithIL, 4) X(clGetProgramInfo, 5) X(clReleaseProgram, 1) \
  X(clCreateKernel, 3) X(clCreateKernelsInProgram, 4) X(clCloneKernel, 2) X(clReleaseKernel, 1) \
  X(clGetKernelInfo, 5) X(clGetKernelArgInfo, 6) X(clSetKernelArg, 4) X(clSetKernelArgSVMPointer, 3) \
  X(clSetKernelExecInfo, 4) X(clEnqueueNDRangeKernel, 9) X(clEnqueueTask, 5) \
  X(clCreateBuffer, 5) X(clReleaseMemObject, 1) X(clGetMemObjectInfo, 5) X(clGetImageInfo, 5) \
  X(clGetSamplerInfo, 5) \
  X(clEnqueueReadBuffer, 9) X(clEnqueueWriteBuffer, 9) X(clEnqueueCopyBuffer, 9) X(clEnqueueFillBuffer, 9) \
  X(clEnqueueReadBufferRect, 14) X(clEnqueueWriteBufferRect, 14) X(clEnqueueCopyBufferRect, 13) \
  X(clEnqueueReadImage, 11) X(clEnqueueWriteImage, 11) X(clEnqueueCopyImage, 9) X(clEnqueueFillImage, 8) \
  X(clEnqueueCopyImageToBuffer, 9) X(clEnqueueCopyBufferToImage, 9) \
  X(clEnqueueMapBuffer, 10) X(clEnqueueMapImage, 12) X(clEnqueueUnmapMemObject, 6) \
  X(clEnqueueMigrateMemObjects, 7) \
  X(clEnqueueSVMMemcpy, 8) X(clEnqueueSVMMemFill, 8) X(clEnqueueSVMMap, 8) X(clEnqueueSVMUnmap, 5)
// clang-format on
