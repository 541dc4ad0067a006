#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "clgauge/core/error.hpp"
#include "clgauge/opencl/cl.hpp"

namespace clgauge {

/// "CL_INVALID_VALUE"
std::string error_name(cl_int code);

/// An OpenCL call failed. The message has the place, the call and the error's name.
class OpenClError : public Error {
 public:
  OpenClError(cl_int code, std::string_view call, SourceLocation where = SourceLocation());
  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

/// A program does not compile. The message ends with the compiler's log.
class BuildError : public InputError {
 public:
  BuildError(const std::string& summary, const std::string& log);
  const std::string& log() const { return log_; }

 private:
  std::string log_;
};

/// The device cannot run the kernel with that global and local size.
class GridError : public InputError {
 public:
  using InputError::InputError;
};

/// Runs CLHPP calls, and turns a bare cl::Error into an OpenClError.
template <class Calls>
decltype(auto) checked(const Calls& calls, SourceLocation where = SourceLocation()) {
  try {
    return calls();
  } catch (const cl::Error& error) {
    throw OpenClError(error.err(), error.what(), where);
  }
}

/// The exception's message; for a cl::Error, with the name of its code.
std::string describe(const std::exception& error);

}  // namespace clgauge
