#include "clgauge/simulate/explain_simulation.hpp"

#include <fmt/format.h>

#include "clgauge/measure/workload_runner.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/simulate/findings.hpp"
#include "clgauge/simulate/simulating_workers.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

struct PartInWords {
  const char* name;
  const char* advice;
  /// What grew, if a change takes more of its time.
  const char* work;
  /// The count by which the line is chosen that asks most of it.
  double (*use)(const Counts& counts);
};

/// By GpuPart, and then the starts of the launches.
constexpr std::array<PartInWords, gpu_part_count + 1> parts_in_words{{
    {"instruction issue", "Do fewer operations for each result.", "instructions",
     [](const Counts& counts) { return counts.instructions; }},
    {"double precision", "Use float where it is enough.", "double-precision operations",
     [](const Counts& counts) { return counts.fp64 + 4 * counts.fp64_conversions; }},
    {"integer arithmetic", "Do fewer integer operations, and above all fewer divisions by variables.",
     "integer operations", [](const Counts& counts) { return counts.integer; }},
    {"special functions", "Use fewer divisions, roots and transcendental functions.", "special functions",
     [](const Counts& counts) { return counts.special; }},
    {"local memory and L1", "Keep values in registers, and load several at once.",
     "passes through local memory and L1",
     [](const Counts& counts) { return counts.l1_passes + counts.bank_passes + counts.local_atomic_passes; }},
    {"constant memory", "Let a warp's work-items read one address at a time.",
     "passes through constant memory", [](const Counts& counts) { return counts.constant_passes; }},
    {"L2 bandwidth", "Reuse data within a work-group, and write whole sectors.", "traffic to the L2 cache",
     [](const Counts& counts) { return counts.l2_sectors + counts.global_atomic_passes; }},
    {"memory bandwidth",
     "Move fewer bytes: use narrower types, or join kernels that pass over the same data.",
     "bytes from and to memory", [](const Counts& counts) { return counts.memory_bytes; }},
    {"atomics on the same addresses", "Combine values before the atomic.", "atomics on the same addresses",
     [](const Counts& counts) { return counts.serial_atomic_passes; }},
    {"latency", "Have more work under way: more work-items at once, or more independent loads in each.",
     "waiting", [](const Counts& counts) { return counts.wait_cycles + 400 * counts.wait_misses; }},
    {"starting work-groups", "Use larger work-groups, or give each work-item more to do.", "work-groups",
     nullptr},
    {"starting launches", "Give each launch more work, or join launches.", "launches", nullptr},
}};

const PartInWords& words_for(const Demand& demand) {
  return *std::ranges::find(parts_in_words, demand.part, &PartInWords::name);
}

std::vector<Demand> demands_of(const JobTotals& job, const GpuModel& model) {
  std::vector<Demand> demands;
  demands.reserve(parts_in_words.size());
  for (const auto& part : parts_in_words) demands.push_back({part.name});
  double launches = 0;
  for (const auto& launch : job) {
    const auto times = part_times(launch, launch.sum(), model);
    for (std::size_t i = 0; i < times.size(); ++i) demands[i].time += launch.repeats * Seconds(times[i]);
    launches += launch.repeats;
  }
  demands.back().time = starting_time(launches, model);
  std::ranges::stable_sort(demands, std::greater(), &Demand::time);
  return demands;
}

std::vector<ExplainedStep> explained_steps(const Simulation& simulation, const JobTotals& job,
                                           const GpuModel& model) {
  std::vector<ExplainedStep> steps;
  for (std::size_t i = 0; i < job.size(); ++i) {
    const auto& launch = job[i];
    auto step = std::ranges::find(steps, launch.step, &ExplainedStep::name);
    if (step == steps.end())
      step = steps.insert(step, {launch.step, 0, simulation.launches[i].local, launch.local_bytes,
                                 occupancy_of(launch, model)});
    step->launches += launch.repeats;
    step->time += launch.repeats * running_time(launch, launch.sum(), model);
  }
  return steps;
}

/// Empty for a file that a #line directive only names.
std::vector<std::string> lines_of_file(const std::string& file) {
  std::vector<std::string> lines;
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return lines;
  std::istringstream text(read_text(file, max_source_bytes));
  for (std::string line; std::getline(text, line);)
    lines.push_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
  return lines;
}

/// Those that have counts, with a few around each.
std::vector<ExplainedLine> explained_lines(const JobTotals& job) {
  constexpr std::size_t lines_before = 4;
  constexpr std::size_t lines_after = 1;
  auto by_line = counts_by_line(job);
  std::map<std::string, std::vector<std::string>> texts;
  for (const auto& [line, counts] : counts_by_line(job)) {
    if (!texts.contains(line.file)) texts[line.file] = lines_of_file(line.file);
    const auto last = std::min(line.number + lines_after, texts[line.file].size());
    for (auto number = std::max(line.number, lines_before + 1) - lines_before; number <= last; ++number)
      by_line.try_emplace({line.file, number});
  }
  std::vector<ExplainedLine> lines;
  for (const auto& [line, counts] : by_line) {
    const auto& text = texts[line.file];
    lines.push_back({line, line.number - 1 < text.size() ? text[line.number - 1] : "", counts});
  }
  return lines;
}

Nanoseconds cost_of_kind(const Explanation& explanation, const std::string& kind) {
  Nanoseconds cost{};
  for (const auto& finding : explanation.findings) {
    if (finding.kind == kind) cost += finding.cost;
  }
  return cost;
}

/// Lines are matched by their text, since a change moves their numbers.
const ExplainedLine& line_that_grew(const Explanation& faster, const Explanation& slower,
                                    const PartInWords& part) {
  std::map<std::string, double> growth;
  for (const auto& line : faster.lines) growth[trim(line.text)] -= part.use(line.counts);
  for (const auto& line : slower.lines) growth[trim(line.text)] += part.use(line.counts);
  return *std::ranges::max_element(slower.lines, {}, [&](const ExplainedLine& line) {
    return std::min(growth[trim(line.text)], part.use(line.counts));
  });
}

}  // namespace

SimulationRequest counting_request(const Workload& workload, const GpuModel& model) {
  return {workload,        default_candidate(workload),   SimulationPurpose::counting,
          counting_budget, SimulatedDevice(model.device), model.l1_bytes};
}

Explanation explain_simulation(const Workload& workload, const Simulation& simulation,
                               const GpuModel& model) {
  const auto job = totals_of(simulation, model);
  Explanation explanation{name_with_parameters(workload, simulation.candidate), model.device.name,
                          simulation.coverage(), estimated_time(job, model), demands_of(job, model)};
  explanation.advice = words_for(explanation.demands.front()).advice;
  explanation.findings = find_losses(job, model);
  explanation.steps = explained_steps(simulation, job, model);
  explanation.lines = explained_lines(job);
  return explanation;
}

std::string explain_difference(const Explanation& faster, const Explanation& slower) {
  const auto added_cost = [&](const Finding& finding) {
    // A shape that both have explains no difference.
    if (!finding.line && std::ranges::count(faster.findings, finding.cause, &Finding::cause) > 0)
      return Nanoseconds();
    return cost_of_kind(slower, finding.kind) - cost_of_kind(faster, finding.kind);
  };
  // The first of the largest is the costliest line of its kind.
  const auto finding = std::ranges::max_element(slower.findings, {}, added_cost);
  if (finding != slower.findings.end() && added_cost(*finding) > (slower.estimate - faster.estimate) / 2)
    return (finding->line ? to_string(*finding->line) + ": " : "") + finding->cause;

  const auto before = [&](const Demand& demand) {
    return std::ranges::find(faster.demands, demand.part, &Demand::part)->time;
  };
  // A part that is far from the limit can grow a lot and cost nothing.
  const auto& demand = *std::ranges::max_element(slower.demands, {}, [&](const Demand& one) {
    return (one.time - before(one)) *
           (words_for(one).use == nullptr ? 1 : std::pow(one.time / slower.estimate, 2));
  });
  const auto& part = words_for(demand);
  const auto place = part.use != nullptr && !slower.lines.empty()
                         ? to_string(line_that_grew(faster, slower, part).place) + ": "
                         : "";
  if (before(demand) * 100 < demand.time)
    return fmt::format("{}{}, which the other hardly has", place, part.work);
  return fmt::format("{}more {}, with {:.3g} times the time for {}", place, part.work,
                     demand.time / before(demand), part.name);
}

}  // namespace clgauge
