#pragma once

#include "clgauge/trace/layer/programs.hpp"

namespace clgauge::layer {

/// What clSetKernelArg was given.
struct GivenArgument {
  template <class Handle>
  Handle as_handle() const {
    void* handle = nullptr;
    if (bytes.size() == sizeof handle) std::memcpy(&handle, bytes.data(), sizeof handle);
    return static_cast<Handle>(handle);
  }

  std::size_t size = 0;
  /// Empty for a null pointer.
  std::string bytes{};
  bool is_svm = false;
};

/// It needs no lock: OpenCL forbids setting a kernel's arguments while another thread uses it.
struct KernelObject {
  cl_kernel handle = nullptr;
  std::string name;
  std::shared_ptr<const Program> program;
  /// Of the program and the name.
  Key key = 0;

  // Only where the layer needs them.
  std::map<cl_uint, GivenArgument> arguments;
  bool reaches_svm = false;
};

/// Null for a handle that the driver does not know.
std::shared_ptr<KernelObject> find_kernel(cl_kernel handle);

}  // namespace clgauge::layer
