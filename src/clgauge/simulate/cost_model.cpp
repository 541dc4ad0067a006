#include "clgauge/simulate/cost_model.hpp"

#include <cmath>
#include <span>

#include "clgauge/simulate/occupancy.hpp"

namespace clgauge {
namespace {

// No row of a profile measures these. They are fitted to an H100's times for tests/kernels/model/fitting.

/// The parts' times combine as the root of the sum of this power. With perfect overlap it would be infinite.
constexpr double overlap_power = 3;
/// The same among the units that compute, which overlap far better.
constexpr double arithmetic_overlap_power = 8;
/// The rest are cycles of one compute unit.
constexpr double l2_sector_cycles = 1.2;
constexpr double l2_request_cycles = 2;
constexpr double partial_write_cycles = 4.7;
constexpr double atomic_pass_cycles = 4;
constexpr double constant_pass_cycles = 2.2;
constexpr double group_dispatch_cycles = 158;
/// From one work-group's end to the first instruction of the next in its place.
constexpr double group_change_cycles = 400;
/// The unit for floats does the other integer operations, as multiply-adds.
constexpr double integer_unit_share = 0.8;

double& time_of(PartTimes& times, GpuPart part) { return times.at(static_cast<std::size_t>(part)); }

double overlapped(std::span<const double> times, double power) {
  double sum = 0;
  for (const double time : times) sum += std::pow(std::max(time, 0.0), power);
  return std::pow(sum, 1 / power);
}

}  // namespace

double occupancy_of(const LaunchTotals& launch, const GpuModel& model) {
  return resident_groups(launch.group_size, launch.local_bytes, model.l1_bytes) *
         warps_in(launch.group_size) / warps_per_unit;
}

PartTimes part_times(const LaunchTotals& launch, const Counts& counts, const GpuModel& model) {
  using enum GpuPart;
  const auto units = static_cast<double>(model.device.compute_units);
  // The unit with the most work-groups decides, and with few of them some units have none.
  const double unevenness = std::ceil(launch.groups / units) / (launch.groups / units);
  const double unit_cycle = unevenness / units / model.cycles;

  PartTimes times{};
  time_of(times, issue) = unevenness * counts.instructions / model.fp32;
  time_of(times, fp64) =
      unevenness * (counts.fp64 / model.fp64 + counts.fp64_conversions / std::min(model.special, model.fp64));
  time_of(times, integer) = unevenness * integer_unit_share * counts.integer / model.integer;
  time_of(times, special) = unevenness * counts.special / model.special;
  time_of(times, banks) =
      unevenness * (counts.l1_passes + counts.bank_passes + counts.local_atomic_passes) / model.bank_passes;
  time_of(times, constants) =
      unit_cycle * constant_pass_cycles * (counts.constant_passes - counts.constant_requests);
  time_of(times, l2) =
      unit_cycle * (std::max(l2_sector_cycles * counts.l2_sectors, l2_request_cycles * counts.l2_requests) +
                    (partial_write_cycles - l2_request_cycles) * counts.partial_writes +
                    atomic_pass_cycles * counts.global_atomic_passes);
  time_of(times, memory) = counts.memory_bytes / model.memory_bytes;
  time_of(times, atomics) = counts.serial_atomic_passes / model.serial_atomics;

  const auto miss = model.l2_latency + (model.memory_latency - model.l2_latency) * launch.memory_share;
  const double group_time = (counts.wait_cycles / model.cycles + counts.wait_misses * miss.count()) /
                            (launch.groups * warps_in(launch.group_size));
  const double rounds =
      launch.groups / units / resident_groups(launch.group_size, launch.local_bytes, model.l1_bytes);
  time_of(times, latency) =
      std::max(rounds * (group_time + group_change_cycles / model.cycles), launch.slowest_group * group_time);
  time_of(times, dispatch) = launch.groups / units * group_dispatch_cycles / model.cycles;
  return times;
}

Seconds running_time(const LaunchTotals& launch, const Counts& counts, const GpuModel& model) {
  auto times = part_times(launch, counts, model);
  const auto last_arithmetic = static_cast<std::size_t>(GpuPart::special);
  times[last_arithmetic] = overlapped(std::span(times).first(last_arithmetic + 1), arithmetic_overlap_power);
  return Seconds(overlapped(std::span(times).subspan(last_arithmetic), overlap_power));
}

Seconds starting_time(double launches, const GpuModel& model) {
  // A launch that waits in the queue starts in about half the time.
  return model.roofs.empty_launch * (1 + (launches - 1) / 2);
}

Seconds estimated_time(const JobTotals& job, const GpuModel& model) {
  Seconds time{};
  double launches = 0;
  for (const auto& launch : job) {
    time += launch.repeats * running_time(launch, launch.sum(), model);
    launches += launch.repeats;
  }
  return time + starting_time(launches, model);
}

}  // namespace clgauge
