#include "clgauge/simulate/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/simulate/occupancy.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

/// A loss on all lines together that is less than this share of the time is not worth a word.
constexpr double least_share_of_time = 0.05;
/// One that is spread over many lines is named on those that have this share of it.
constexpr double least_share_of_loss = 0.15;

/// Also takes away the waiting that those passes caused.
void lower_passes(Counts& counts, double Counts::*count, double to) {
  const double saved = std::max(counts.*count - to, 0.0);
  counts.*count -= saved;
  counts.wait_cycles = std::max(counts.wait_cycles - 2 * saved, 0.0);
}

void lower_to(double& count, double most) { count = std::min(count, most); }

/// A loss that belongs to a line.
struct LineLoss {
  const char* kind;
  /// What the line's counts would be without it.
  void (*remove)(Counts& counts);
  std::string (*describe)(const Counts& counts);
  const char* remedy;
};

constexpr std::array line_losses{
    LineLoss{"bank_conflict",
             [](Counts& counts) { lower_passes(counts, &Counts::bank_passes, counts.bank_passes_needed); },
             [](const Counts& counts) {
               return fmt::format("a bank conflict in local memory, with {:.3g} passes where 1 would do",
                                  counts.bank_passes / counts.bank_passes_needed);
             },
             "Pad each row of the array by one element, or let neighbouring work-items use neighbouring "
             "elements."},
    LineLoss{"scattered_access",
             [](Counts& counts) {
               if (counts.sectors <= 1.3 * counts.sectors_needed) return;
               const double lines_needed = std::max(counts.sectors_needed / 4, counts.global_requests);
               lower_passes(counts, &Counts::l1_passes, lines_needed + counts.private_requests);
               lower_to(counts.l2_requests, lines_needed);
               lower_to(counts.l2_sectors, counts.sectors_needed);
               lower_to(counts.memory_bytes, counts.sectors_needed * sector_bytes);
               counts.partial_writes = 0;
             },
             [](const Counts& counts) {
               return fmt::format(
                   "scattered access to global memory, which touches {:.3g} sectors where {:.3g} would do",
                   counts.sectors / counts.global_requests, counts.sectors_needed / counts.global_requests);
             },
             "Let neighbouring work-items use neighbouring elements, or pass the data through local memory."},
    LineLoss{"divergence",
             [](Counts& counts) {
               if (counts.instructions <= 0) return;
               const double kept = 1 - counts.idle_instructions / counts.instructions;
               for (const auto count : {&Counts::instructions, &Counts::fp64, &Counts::fp64_conversions,
                                        &Counts::integer, &Counts::special, &Counts::wait_cycles})
                 counts.*count *= kept;
             },
             [](const Counts& counts) {
               return fmt::format("divergence, which leaves {:.0f}% of a warp's work-items idle",
                                  100 * counts.idle_instructions / counts.instructions);
             },
             "Give neighbouring work-items the same path and the same number of rounds."},
    LineLoss{"double_precision",
             [](Counts& counts) {
               if (counts.fp64 + counts.fp64_conversions == 0) return;
               counts.instructions -= counts.fp64_conversions;
               counts.wait_cycles *= 1 - (counts.fp64_conversions + counts.fp64 / 2) /
                                             (counts.instructions + counts.fp64_conversions);
               counts.fp64 = counts.fp64_conversions = 0;
             },
             [](const Counts& counts) {
               return std::string(counts.fp64_conversions > 0
                                      ? "double precision, with conversions from or to it"
                                      : "double precision");
             },
             "If float is enough, use it, and end each constant with f, as in 0.5f."},
    LineLoss{"atomic_contention",
             [](Counts& counts) {
               counts.serial_atomic_passes = 0;
               lower_passes(counts, &Counts::local_atomic_passes, counts.local_atomics);
               const double saved = counts.global_atomic_passes - counts.global_atomics;
               lower_passes(counts, &Counts::l1_passes, counts.l1_passes - saved);
               counts.global_atomic_passes = counts.global_atomics;
             },
             [](const Counts& counts) {
               return fmt::format("contention among atomics in {} memory, with {:.3g} passes for each warp",
                                  counts.global_atomics > 0 ? "global" : "local",
                                  (counts.global_atomic_passes + counts.local_atomic_passes) /
                                      (counts.global_atomics + counts.local_atomics));
             },
             "Combine values in private or local memory first, or spread the updates over more addresses."},
    LineLoss{"divergent_constants",
             [](Counts& counts) { lower_passes(counts, &Counts::constant_passes, counts.constant_requests); },
             [](const Counts& counts) {
               return fmt::format("constant memory, in which a warp reads {:.3g} addresses one after another",
                                  counts.constant_passes / counts.constant_requests);
             },
             "Put a table that work-items index differently in global or local memory."},
    LineLoss{"private_array",
             [](Counts& counts) {
               if (counts.private_requests == 0) return;
               lower_passes(counts, &Counts::l1_passes, counts.sectors / 4);
               lower_to(counts.l2_requests, counts.global_requests);
               lower_to(counts.l2_sectors, counts.sectors);
             },
             [](const Counts&) { return std::string("a private array that is in memory, not in registers"); },
             "Index it only by constants, or in loops that the compiler can unroll."}};

/// The job's time without the loss on one line, or on all.
Seconds time_without(const LineLoss& loss, const FileLine* only, JobTotals job, const GpuModel& model) {
  for (auto& launch : job) {
    for (auto& [line, counts] : launch.by_line) {
      if (only == nullptr || line == *only) loss.remove(counts);
    }
  }
  return estimated_time(job, model);
}

void add_line_losses(const LineLoss& loss, const JobTotals& job, const GpuModel& model,
                     std::vector<Finding>& findings) {
  const auto time = estimated_time(job, model);
  const auto cost = time - time_without(loss, nullptr, job, model);
  if (cost < least_share_of_time * time) return;
  std::map<FileLine, Counts> affected;
  for (const auto& launch : job) {
    for (const auto& [line, counts] : launch.by_line) {
      auto changed = counts;
      loss.remove(changed);
      if (changed != counts) affected[line].add(counts, launch.repeats);
    }
  }
  std::vector<Finding> lines;
  Nanoseconds sum{};
  for (const auto& [line, counts] : affected) {
    lines.push_back(
        {loss.kind, line, loss.describe(counts), loss.remedy, time - time_without(loss, &line, job, model)});
    sum += lines.back().cost;
  }
  if (sum.count() <= 0) return;
  const auto largest = std::ranges::max(lines, {}, &Finding::cost).cost;
  for (auto& finding : lines) {
    if (finding.cost < std::min(largest, least_share_of_loss * sum)) continue;
    finding.cost *= cost / sum;
    findings.push_back(std::move(finding));
  }
}

/// The same work in other work-groups.
LaunchTotals regrouped(LaunchTotals launch, double groups, std::size_t group_size) {
  const double warps = groups * warps_in(group_size) / (launch.groups * warps_in(launch.group_size));
  launch.groups = groups;
  launch.group_size = group_size;
  for (auto& [line, counts] : launch.by_line) {
    // Fuller warps are fewer, and each does what one did before.
    Counts fewer;
    fewer.add(counts, std::min(warps, 1.0));
    fewer.memory_bytes = counts.memory_bytes;
    fewer.l2_sectors = counts.l2_sectors;
    counts = fewer;
  }
  return launch;
}

/// What is wrong with the launch's shape, and the launch without it.
std::optional<std::pair<Finding, LaunchTotals>> shape_loss(const LaunchTotals& launch,
                                                           const GpuModel& model) {
  constexpr std::size_t usual_group_size = 256;
  const auto units = static_cast<double>(model.device.compute_units);
  const double filling = units * resident_groups(launch.group_size, launch.local_bytes, model.l1_bytes);
  const double occupancy = occupancy_of(launch, model);
  auto without_local_memory = launch;
  without_local_memory.local_bytes = 0;
  if (launch.group_size < usual_group_size / 2 && launch.groups >= filling) {
    return std::pair(
        Finding{"small_work_groups",
                {},
                fmt::format("work-groups of only {}", format_count(launch.group_size, "work-item")),
                "Use a multiple of 32, and at least 128."},
        regrouped(without_local_memory,
                  launch.groups * static_cast<double>(launch.group_size) / usual_group_size,
                  usual_group_size));
  }
  if (launch.groups < filling / 2) {
    return std::pair(Finding{"few_work_groups",
                             {},
                             fmt::format("only {} for {} compute units, which can hold {}",
                                         format_count(static_cast<std::size_t>(launch.groups), "work-group"),
                                         units, filling),
                             "Split the work among more work-items."},
                     regrouped(launch, filling, launch.group_size));
  }
  if (occupancy >= occupancy_of(without_local_memory, model)) return std::nullopt;
  return std::pair(
      Finding{"local_memory_use",
              {},
              fmt::format("{} of local memory for each work-group, which limits the occupancy to {:.0f}%",
                          format_bytes(launch.local_bytes), 100 * occupancy),
              "Use less local memory, or larger work-groups."},
      without_local_memory);
}

void add_shape_losses(const JobTotals& job, const GpuModel& model, std::vector<Finding>& findings) {
  std::map<std::pair<std::string, std::string>, Finding> by_step;
  const bool has_steps = std::ranges::count(job, job.front().step, &LaunchTotals::step) < std::ssize(job);
  for (const auto& launch : job) {
    auto loss = shape_loss(launch, model);
    if (!loss) continue;
    auto& [finding, without] = *loss;
    if (has_steps) finding.cause += ", in step " + launch.step;
    by_step.try_emplace({launch.step, finding.kind}, finding).first->second.cost +=
        launch.repeats *
        (running_time(launch, launch.sum(), model) - running_time(without, without.sum(), model));
  }
  for (const auto& entry : by_step) {
    if (entry.second.cost >= least_share_of_time * estimated_time(job, model))
      findings.push_back(entry.second);
  }
}

}  // namespace

std::vector<Finding> find_losses(const JobTotals& job, const GpuModel& model) {
  std::vector<Finding> findings;
  for (const auto& loss : line_losses) add_line_losses(loss, job, model, findings);
  add_shape_losses(job, model, findings);
  std::ranges::stable_sort(findings, std::greater(), &Finding::cost);
  return findings;
}

}  // namespace clgauge
