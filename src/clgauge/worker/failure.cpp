#include "clgauge/worker/failure.hpp"

#include "clgauge/opencl/errors.hpp"
#include "clgauge/os/terminal.hpp"

namespace clgauge {

Failure failure_of(const std::exception& error) {
  auto status = exit_failed;
  if (dynamic_cast<const InputError*>(&error) != nullptr) status = exit_bad_input;
  if (dynamic_cast<const NoDeviceError*>(&error) != nullptr) status = exit_no_device;
  if (dynamic_cast<const Interrupted*>(&error) != nullptr) status = exit_interrupted;
  return {status, describe(error)};
}

void throw_failure(const Failure& failure) {
  if (failure.status == exit_bad_input) throw InputError(failure.message);
  if (failure.status == exit_no_device) throw NoDeviceError(failure.message);
  if (failure.status == exit_interrupted) throw Interrupted();
  throw Error(failure.message);
}

int guarded_main(const std::function<int()>& body) {
  try {
    return body();
  } catch (const std::exception& error) {
    const auto [status, message] = failure_of(error);
    print_notice("error: " + message);
    return status;
  }
}

}  // namespace clgauge
