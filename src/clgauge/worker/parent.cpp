#include "clgauge/worker/parent.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "clgauge/opencl/quirks.hpp"
#include "clgauge/os/process.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/worker/failure.hpp"
#include "clgauge/worker/inheritance.hpp"

namespace clgauge {

void serve_as_worker(std::string_view role, const std::function<void(Channel&)>& serve) {
  const char* const variable = std::getenv(worker_variable);
  const auto words = split(variable != nullptr ? variable : "", " ");
  if (words.size() != 2 || words.front() != role) return;

  // Process has asked for this already, but Linux forgets it for a program that has capabilities.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (std::to_string(::getppid()) != words.back()) std::_Exit(EXIT_FAILURE);
  ::unsetenv(worker_variable);
  forbid_core_files();
  steady_cpu_driver_threads();
  // A driver starts a linker, which must not keep the channel open.
  ::fcntl(worker_channel_descriptor, F_SETFD, FD_CLOEXEC);

  Channel channel{Descriptor(worker_channel_descriptor)};
  const auto shared_activity = map_shared_activity(Descriptor(worker_shared_activity_descriptor).number());
  show_activity_on(*shared_activity);
  try {
    serve(channel);
  } catch (const std::exception& error) {
    const auto [status, message] = failure_of(error);
    channel.send({{"failure", status}, {"message", message}});
  }
  std::exit(EXIT_SUCCESS);
}

}  // namespace clgauge
