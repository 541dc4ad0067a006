#include "clgauge/trace/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "clgauge/core/units.hpp"
#include "clgauge/trace/recording.hpp"

namespace clgauge {
namespace {

void add_operations(const Recording& recording, TraceSummary& summary) {
  Nanoseconds all{};
  for (const auto& entry : recording.operations) all += Nanoseconds(entry.second.durations.total());
  std::uint64_t untimed = 0;
  for (const auto& [row, operation] : recording.operations) {
    const auto& [global, calls, bytes, durations] = operation;
    if (calls == 0) continue;
    const Nanoseconds total(durations.total());
    untimed += calls - durations.count();
    (row.is_kernel ? summary.kernels : summary.transfers)
        .push_back({.name = row.name,
                    .device = static_cast<std::size_t>(
                        std::distance(recording.devices.begin(), recording.devices.find(row.device))),
                    .calls = calls,
                    .timed_calls = durations.count(),
                    .total = total,
                    .median = Nanoseconds(durations.median()),
                    .share = all.count() > 0 ? total / all : 0,
                    .program = row.program,
                    .global = global,
                    .local = row.local,
                    .is_tuned = row.is_tuned,
                    .bytes = bytes,
                    .host_memory = row.host_memory});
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
                               Nanoseconds(device.time.idle())});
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
