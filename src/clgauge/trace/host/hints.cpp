#include "clgauge/trace/host/hints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

/// Each with the time that it concerns.
using Hints = std::vector<std::pair<Nanoseconds, TraceSummary::Hint>>;

/// Under this share of the device's time, a remedy would not be noticed.
constexpr double least_hinted_share = 0.01;
constexpr std::uint64_t least_hinted_bytes = 1U << 20U;
/// A smaller transfer takes about as long as an empty one, whatever its memory.
constexpr std::uint64_t small_transfer_bytes = 64U << 10U;
/// About what one launch costs the host.
constexpr std::chrono::microseconds launch_cost(15);
constexpr std::uint64_t many_launches = 100;
constexpr std::uint64_t many_builds = 3;

void hint_at_transfers(const TraceSummary& summary, Hints& hints) {
  for (const auto& transfer : summary.transfers) {
    if (transfer.host_memory != layer::HostMemory::pageable || transfer.share < least_hinted_share ||
        transfer.bytes < least_hinted_bytes) {
      continue;
    }
    auto message = fmt::format(
        "{} moved {} of pageable memory at {}, in {:.0f}% of the time. {}", transfer.name,
        format_bytes(transfer.bytes), format_rate(transfer.bytes_per_second(), "B/s"), 100 * transfer.share,
        summary.devices[transfer.device].shares_host_memory
            ? "This device shares the host's memory: use clEnqueueMapBuffer, and copy nothing."
            : "Use pinned memory: map a CL_MEM_ALLOC_HOST_PTR buffer, and keep the data there.");
    if (const auto each = transfer.bytes / transfer.timed_calls; each < small_transfer_bytes)
      message += fmt::format(" The calls average only {}, so merge them too.", format_bytes(each));
    hints.push_back({transfer.total, {"pageable_transfer", std::move(message)}});
  }
}

void hint_at_kernels(const TraceSummary& summary, Hints& hints) {
  std::set<std::string> serial;
  std::set<std::string> brief;
  for (const auto& kernel : summary.kernels) {
    const bool has_lone_items = kernel.local && !kernel.local->empty() && kernel.local->total() == 1;
    const bool is_one_item = !kernel.global.empty() && kernel.global.total() == 1;
    if (has_lone_items && !is_one_item && !kernel.is_tuned && kernel.share >= least_hinted_share &&
        serial.insert(kernel.name).second) {
      hints.push_back({kernel.total,
                       {"local_size_one",
                        kernel.name + " has a local size of 1, which leaves most of the device's "
                                      "lanes idle. Give it a larger one, or run clgauge tune -- PROGRAM."}});
    }
    if (kernel.timed_calls >= many_launches && kernel.median < launch_cost &&
        brief.insert(kernel.name).second) {
      hints.push_back(
          {launch_cost * kernel.calls,
           {"short_launches",
            fmt::format("{} ran {} times for about {}, less than a launch costs. Give each launch more "
                        "work, or merge it with the next kernel.",
                        kernel.name, kernel.calls, format_time(kernel.median))}});
    }
  }
}

void hint_at_builds(const TraceSummary& summary, Hints& hints) {
  for (const auto& builds : summary.builds) {
    if (!builds.from_source || builds.count < many_builds) continue;
    hints.push_back(
        {builds.total,
         {"repeated_build",
          fmt::format("{} was built {} times with the same options, in {}. Build it once, and keep the "
                      "program or its binary.",
                      builds.kernels.empty() ? "one source" : "the source of " + builds.kernels.front(),
                      builds.count, format_time(builds.total))}});
  }
}

}  // namespace

std::vector<TraceSummary::Hint> find_hints(const TraceSummary& summary) {
  Hints hints;
  hint_at_transfers(summary, hints);
  hint_at_kernels(summary, hints);
  hint_at_builds(summary, hints);
  std::ranges::stable_sort(hints, std::greater(), &Hints::value_type::first);
  std::vector<TraceSummary::Hint> sorted(hints.size());
  std::ranges::transform(hints, sorted.begin(), &Hints::value_type::second);
  return sorted;
}

}  // namespace clgauge
