#include "clgauge/tune/job_count.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace clgauge {
namespace {

std::size_t usable_cores() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  ::sched_getaffinity(0, sizeof cores, &cores);
  return static_cast<std::size_t>(CPU_COUNT(&cores));
}

std::size_t jobs_that_fit(const DeviceInfo& device, std::size_t buffer_bytes) {
  // A driver's context and compiler take about this much, on the host and on a GPU.
  constexpr std::size_t overhead = 512U << 20U;
  // Beside each buffer, the host holds its first values, the expected ones, and what was read back.
  constexpr std::size_t host_copies = 3;
  const auto host_bytes = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  const auto by_host = host_bytes / 2 / (overhead + host_copies * buffer_bytes);
  const auto by_device =
      device.global_memory_bytes / 2 / (buffer_bytes + (device.shares_host_memory ? 1 : overhead));
  return std::min(by_host, by_device);
}

}  // namespace

std::size_t default_job_count(const Survey& survey, std::size_t builds) {
  const bool on_cpu = survey.device.type == DeviceType::cpu;
  // While builds go on beside it, the one worker that measures must not wait for a core.
  const auto cores = usable_cores() - (on_cpu ? 0 : usable_cores() / 4);
  const auto most =
      std::max<std::size_t>(1, std::min(cores, jobs_that_fit(survey.device, survey.buffer_bytes)));
  if (on_cpu) return most;
  // A GPU's contexts start one after another, so n workers take n * start + builds * build_time / n.
  constexpr Seconds context_start{0.2};
  // The survey's own build may have come from the driver's cache.
  const double starts_per_build = std::max(1.0, survey.build_time / context_start);
  const auto best =
      static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(builds) * starts_per_build)));
  return std::max<std::size_t>(1, std::min(most, best));
}

}  // namespace clgauge
