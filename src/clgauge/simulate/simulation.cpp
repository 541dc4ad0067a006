#include "clgauge/simulate/simulation.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "clgauge/formats/explanation_file.hpp"
#include "clgauge/tune/protocol.hpp"

namespace clgauge {
namespace {

Json group_as_json(const GroupCounts& group) {
  auto by_line = Json::array();
  for (const auto& [line, counts] : group.by_line) {
    auto& row = by_line.emplace_back(Json::array({line}));
    for (const auto& count : count_names) row.push_back(counts.*count.member);
  }
  auto buffers = Json::array();
  for (const auto& [buffer, size, read, written, span] : group.buffers)
    buffers.push_back({buffer, size, read, written, span});
  return Json::array({by_line, buffers, group.atomic_passes});
}

GroupCounts group_from(const Json& json) {
  GroupCounts group;
  for (const auto& row : json.at(0)) {
    auto& counts = group.by_line[row.at(0)];
    for (std::size_t i = 0; i < count_names.size(); ++i) counts.*count_names[i].member = row.at(i + 1);
  }
  for (const auto& use : json.at(1))
    group.buffers.push_back({use.at(0), use.at(1), use.at(2), use.at(3), use.at(4)});
  json.at(2).get_to(group.atomic_passes);
  return group;
}

Json simulated_launch_as_json(const SimulatedLaunch& launch) {
  const auto& outcome = launch.outcome;
  auto groups = Json::array();
  for (const auto& group : outcome.groups) groups.push_back(group_as_json(group));
  return {{"step", launch.step},
          {"repeats", launch.repeats},
          {"global", launch.global},
          {"local", launch.local},
          {"local_bytes", launch.local_bytes},
          {"groups_run", outcome.groups_run},
          {"skipped_rounds", outcome.skipped_rounds},
          {"met_unknown_values", outcome.met_unknown_values},
          {"was_cut_short", outcome.was_cut_short},
          {"lines", outcome.lines},
          {"groups", groups},
          {"faults", outcome.faults}};
}

SimulatedLaunch simulated_launch_from(const Json& json) {
  SimulatedLaunch launch{json.at("step"), json.at("repeats"), json.at("global").get<Extent>(),
                         json.at("local").get<Extent>(), json.at("local_bytes")};
  auto& outcome = launch.outcome;
  outcome.groups_run = json.at("groups_run");
  outcome.skipped_rounds = json.at("skipped_rounds");
  outcome.met_unknown_values = json.at("met_unknown_values");
  outcome.was_cut_short = json.at("was_cut_short");
  json.at("lines").get_to(outcome.lines);
  for (const auto& group : json.at("groups")) outcome.groups.push_back(group_from(group));
  json.at("faults").get_to(outcome.faults);
  return launch;
}

}  // namespace

Coverage Simulation::coverage() const {
  Coverage covered;
  double repeats = 0;
  for (const auto& launch : launches) {
    repeats += launch.repeats;
    covered.groups += launch.groups();
    covered.groups_run += launch.outcome.groups_run;
    covered.skipped_rounds = covered.skipped_rounds || launch.outcome.skipped_rounds;
    covered.met_unknown_values = covered.met_unknown_values || launch.outcome.met_unknown_values;
    covered.was_cut_short = covered.was_cut_short || launch.outcome.was_cut_short;
  }
  covered.launches = static_cast<std::size_t>(std::lround(repeats));
  covered.launches_run = launches.size();
  return covered;
}

std::vector<KernelFault> Simulation::faults() const {
  std::vector<KernelFault> all;
  for (const auto& launch : launches) {
    for (const auto& fault : launch.outcome.faults) {
      if (std::ranges::none_of(all, [&](const KernelFault& known) { return known.is_same_as(fault); }))
        all.push_back(fault);
    }
  }
  return all;
}

Json request_as_json(const SimulationRequest& request) {
  const auto& [name, compute_units, local_memory_bytes, max_group_size] = request.device;
  return {{"workload", request.workload.serialise()},
          {"candidate", request.candidate},
          {"purpose", request.purpose},
          {"budget", request.budget},
          {"device", {name, compute_units, local_memory_bytes, max_group_size}},
          {"l1_bytes", request.l1_bytes},
          {"tuned", request.tuned}};
}

SimulationRequest simulation_request_from(const Json& json) {
  SimulatedDevice device;
  std::tie(device.name, device.compute_units, device.local_memory_bytes, device.max_group_size) =
      json.at("device").get<std::tuple<std::string, std::size_t, std::size_t, std::size_t>>();
  return {Workload::deserialise(json.at("workload")),
          json.at("candidate").get<Candidate>(),
          json.at("purpose"),
          json.at("budget"),
          device,
          json.at("l1_bytes"),
          json.at("tuned")};
}

void to_json(Json& json, const Simulation& simulation) {
  auto launches = Json::array();
  for (const auto& launch : simulation.launches) launches.push_back(simulated_launch_as_json(launch));
  json = {{"candidate", simulation.candidate}, {"launches", launches}, {"warnings", simulation.warnings}};
  if (simulation.failure) json["failed"] = *simulation.failure;
}

void from_json(const Json& json, Simulation& simulation) {
  if (json.contains("failed")) simulation.failure = json.at("failed").get<Measurement>();
  json.at("candidate").get_to(simulation.candidate);
  for (const auto& launch : json.at("launches")) simulation.launches.push_back(simulated_launch_from(launch));
  json.at("warnings").get_to(simulation.warnings);
}

}  // namespace clgauge
