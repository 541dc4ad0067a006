#pragma once

#include <CL/cl.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <string_view>
#include <vector>

inline void require(int status) {
  if (status == 0) return;
  std::fprintf(stderr, "a call failed with %d\n", status);
  std::exit(1);
}

inline std::vector<float> random_floats(std::size_t count, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<float> values(count);
  for (auto& value : values) value = static_cast<float>(random() % 2'000'001) / 1e6F - 1;
  return values;
}

inline std::size_t checksum(const void* data, std::size_t bytes) {
  return std::hash<std::string_view>()({static_cast<const char*>(data), bytes});
}

/// The first step is not timed, since it builds the kernels.
inline void time_steps(int steps, const auto& step) {
  step();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < steps; ++i) step();
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  std::fprintf(stderr, "time: %.3f us a step\n", time.count() / steps);
}

/// The first whose name or platform contains UNAWARE_DEVICE.
struct Device {
  Device() {
    const char* const wanted = std::getenv("UNAWARE_DEVICE");
    cl_platform_id platforms[16];
    cl_uint count = 0;
    require(clGetPlatformIDs(16, platforms, &count));
    for (cl_uint i = 0; i < count && context == nullptr; ++i) {
      cl_device_id device = nullptr;
      if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) continue;
      char name[256];
      char platform[256];
      clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, nullptr);
      clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof platform, platform, nullptr);
      if (wanted != nullptr && (name + std::string(platform)).find(wanted) == std::string::npos) continue;
      context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
      queue = clCreateCommandQueue(context, device, 0, nullptr);
    }
    require(queue == nullptr ? CL_DEVICE_NOT_FOUND : 0);
  }

  cl_mem upload(const std::vector<float>& values) const {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float),
                          const_cast<float*>(values.data()), nullptr);
  }
  void download(cl_mem buffer, std::vector<float>& values) const {
    require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, values.size() * sizeof(float), values.data(), 0,
                                nullptr, nullptr));
  }

  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
};
