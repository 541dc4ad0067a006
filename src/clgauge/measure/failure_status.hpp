#pragma once

#include <exception>

#include "clgauge/core/measurement.hpp"
#include "clgauge/opencl/errors.hpp"

namespace clgauge {

/// What an exception on the way to a measurement says of the kernel.
inline Measurement failed_measurement(const std::exception& error) {
  auto status = Status::launch_failed;
  if (dynamic_cast<const InputError*>(&error) != nullptr) status = Status::invalid;
  if (dynamic_cast<const BuildError*>(&error) != nullptr) status = Status::build_failed;
  return Measurement::failure(status, describe(error));
}

}  // namespace clgauge
