#pragma once

#include <stdexcept>
#include <string>

namespace clgauge {

/// The base of everything that clgauge throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A flag, file or argument is wrong. The message names the place, the cause and the remedy.
class InputError : public Error {
 public:
  using Error::Error;
};

/// There is no OpenCL platform, or no usable device matches the selection.
class NoDeviceError : public Error {
 public:
  using Error::Error;
};

/// Ctrl-C arrived during a measurement.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

/// As a default argument, the caller's place. Clang 14 has no std::source_location.
struct SourceLocation {
  explicit SourceLocation(const char* file_name = __builtin_FILE(), int line_number = __builtin_LINE())
      : file(file_name), line(line_number) {}

  const char* file;
  int line;
};

/// "main.cpp:12". Without the builder's folders, because a message may end up in a report.
std::string to_string(SourceLocation where);

}  // namespace clgauge
