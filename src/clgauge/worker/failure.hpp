#pragma once

#include <exception>
#include <functional>
#include <string>

namespace clgauge {

enum ExitStatus : int {
  exit_ok = 0,
  exit_failed = 1,
  exit_bad_input = 2,
  exit_no_device = 3,
  exit_interrupted = 130
};

/// An exception in a form that can leave its process.
struct Failure {
  ExitStatus status;
  std::string message;
};

Failure failure_of(const std::exception& error);
[[noreturn]] void throw_failure(const Failure& failure);

/// Runs a program's body. An exception becomes a message and an exit status.
int guarded_main(const std::function<int()>& body);

}  // namespace clgauge
