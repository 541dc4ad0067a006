
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "clgauge/text/units.hpp"
#include "clgauge/trace/host/hints.hpp"
#include "clgauge/trace/host/recording.hpp"

namespace clgauge {
namespace {

/// The launches that were skipped after the last sample are taken to be like the rest.
Nanoseconds estimated_total(const Recording::Operation& operation) {
  const auto& durations = operation.durations;
  const Nanoseconds total(durations.total());
  if (operation.skipped_calls == 0 || durations.count() == 0) return total;
  return total * (operation.timed_calls + operation.skipped_calls) / durations.count();
}

void add_operations(const Recording& recording, TraceSummary& summary) {
  Nanoseconds all{};
  for (const auto& entry : recording.operations) all += estimated_total(entry.second);
  const auto steady_times = recording.steady_times();
  std::uint64_t untimed = 0;
  for (const auto& [row, operation] : recording.operations) {
    if (operation.calls == 0) continue;
    const auto total = estimated_total(operation);
    const auto index = std::distance(recording.devices.begin(), recording.devices.find(row.device));
    const bool is_estimated = operation.skipped_calls > 0 && operation.timed_calls > 0;
    if (recording.devices.at(row.device).is_timed)
      untimed += operation.calls - operation.timed_calls - (is_estimated ? operation.skipped_calls : 0);
    (row.is_kernel ? summary.kernels : summary.transfers)
        .push_back({.name = row.name,
                    .device = static_cast<std::size_t>(index),
                    .calls = operation.calls,
                    .timed_calls = operation.timed_calls,
                    .is_estimated = is_estimated,
                    .total = total,
                    .steady_total = steady_times.at(&operation),
                    .median = Nanoseconds(operation.durations.median()),
                    .spread = operation.durations.spread(),
                    .share = all.count() > 0 ? total / all : 0,
                    .program = row.program,
                    .global = operation.global,
                    .local = row.local,
                    .is_tuned = row.is_tuned,
                    .bytes = operation.timed_bytes,
                    .host_memory = row.host_memory});
    if (!is_estimated) continue;
    auto& device = summary.devices.at(index);
    const auto unseen = std::clamp(total - Nanoseconds(operation.timed_time), Nanoseconds(), device.idle);
    device.busy += unseen;
    device.idle -= unseen;
    device.is_estimated = true;
  }
  for (auto* const rows : {&summary.kernels, &summary.transfers})
    std::ranges::sort(*rows, std::greater(), &TraceSummary::Operation::total);
  if (untimed == 0) return;
  summary.warnings.push_back(
      fmt::format("the times leave out {} that failed, that the program never waited for, or that the driver "
                  "gave no usable time for. The counts are whole.",
                  format_count(untimed, "command")));
}

void add_builds(const Recording& recording, TraceSummary& summary) {
  std::map<layer::Key, std::set<std::string>> kernels;
  for (const auto& kernel : summary.kernels) kernels[kernel.program].insert(kernel.name);
  for (const auto& [program, builds] : recording.builds) {
    summary.builds.push_back({program,
                              {kernels[program].begin(), kernels[program].end()},
                              builds.options,
                              builds.from_source,
                              builds.durations.count(),
                              builds.failures,
                              Nanoseconds(builds.durations.total())});
  }
  std::ranges::sort(summary.builds, std::greater(), &TraceSummary::Builds::total);
}

}  // namespace

TraceSummary summarise_recording(const Recording& recording) {
  TraceSummary summary;
  summary.processes = recording.processes.size();
  for (const auto& [key, device] : recording.devices) {
    summary.devices.push_back({device.name, device.shares_host_memory, Nanoseconds(device.time.busy()),
                               Nanoseconds(device.time.idle()), false, device.is_timed});
    if (device.clock.fault().empty()) continue;
    summary.warnings.push_back(fmt::format(
        "{}: {}, so they are left out. To time a kernel by the host's clock, --capture it and run its spec.",
        device.name, device.clock.fault()));
  }
  add_operations(recording, summary);
  add_builds(recording, summary);
  summary.hints = find_hints(summary);
  if (summary.processes > 0 && summary.kernels.empty() && summary.transfers.empty())
    summary.warnings.emplace_back("the program used OpenCL, but enqueued no kernel or transfer.");
  if (recording.dropped_spans > 0) {
    summary.warnings.push_back(
        fmt::format("the timeline holds the first {} commands, and leaves out {}. The tables cover all.",
                    Recording::max_spans, recording.dropped_spans));
  }
  return summary;
}

}  // namespace clgauge
