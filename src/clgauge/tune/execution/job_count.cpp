#include "clgauge/tune/execution/job_count.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace clgauge {
namespace {

std::size_t jobs_that_fit(const DeviceInfo& device, std::size_t buffer_bytes, std::size_t on_machine,
                          std::size_t on_device) {
  // A driver's context and compiler take about this much, on the host and on a GPU.
  constexpr std::size_t overhead = 512U << 20U;
  // Beside each buffer, the host holds its first values, the expected ones, and what was read back.
  constexpr std::size_t host_copies = 3;
  const auto host_bytes = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  const auto by_host = host_bytes / 2 / (overhead + host_copies * buffer_bytes);
  const auto by_device =
      device.global_memory_bytes / 2 / (buffer_bytes + (device.shares_host_memory ? 1 : overhead));
  return std::min(by_host / on_machine, by_device / on_device);
}

std::size_t job_count_for(const WorkloadProbe& probe, std::size_t all_cores, std::size_t fitting,
                          double builds) {
  const bool on_cpu = probe.device.type == DeviceType::cpu;
  // While builds go on beside it, the one worker that measures must not wait for a core.
  const auto cores = all_cores - (on_cpu ? 0 : all_cores / 4);
  const auto most = std::max<std::size_t>(1, std::min(cores, fitting));
  if (on_cpu) return most;
  // A GPU's contexts start one after another, so n workers take n * start + builds * build_time / n.
  constexpr Seconds context_start{0.2};
  // The probe's own build may have come from the driver's cache.
  const double starts_per_build = std::max(1.0, probe.build_time / context_start);
  const double best = std::ceil(std::sqrt(builds * starts_per_build));
  return static_cast<std::size_t>(std::clamp(best, 1.0, static_cast<double>(most)));
}

}  // namespace

std::vector<std::size_t> default_job_counts(const std::vector<DeviceEndpoint>& endpoints,
                                            const WorkloadProbe& probe, double builds) {
  std::vector<std::size_t> counts;
  for (const auto& endpoint : endpoints) {
    const auto on_machine = std::ranges::count(endpoints, endpoint.machine, &DeviceEndpoint::machine);
    const auto on_device = std::ranges::count_if(
        endpoints, [&](const DeviceEndpoint& other) { return endpoint.shares_hardware_with(other); });
    const auto fitting = jobs_that_fit(probe.device, probe.buffer_bytes, on_machine, on_device);
    counts.push_back(
        job_count_for(probe, endpoint.cores, fitting, builds / static_cast<double>(endpoints.size())));
  }
  return counts;
}

}  // namespace clgauge
