#include "clgauge/simulate/simulate_job.hpp"

#include <fmt/format.h>

#include "clgauge/formats/tune_file.hpp"
#include "clgauge/measure/failure_status.hpp"
#include "clgauge/measure/workload_runner.hpp"
#include "clgauge/simulate/occupancy.hpp"
#include "clgauge/simulate/oclgrind_build.hpp"
#include "clgauge/simulate/simulator_scope.hpp"
#include "clgauge/spec/job.hpp"
#include "clgauge/tune/persistence/lookup.hpp"

namespace clgauge {
namespace {

/// Of a job with more launches, each step gets an equal share of these.
constexpr std::size_t most_launches_counted = 16;
constexpr std::size_t most_launches_checked = 64;

/// Positions in the job's order, each with the number of launches that it stands for.
std::map<std::size_t, double> choose_launches(const JobPlan& job, SimulationPurpose purpose) {
  std::map<std::size_t, std::vector<std::size_t>> by_step;
  for (std::size_t i = 0; i < job.order.size(); ++i) by_step[job.launches[job.order[i]].step].push_back(i);
  const bool is_check = purpose == SimulationPurpose::checking;
  const auto most = is_check ? most_launches_checked : most_launches_counted;
  std::map<std::size_t, double> chosen;
  for (const auto& [step, positions] : by_step) {
    const auto all = positions.size();
    auto count =
        job.order.size() <= most ? all : std::min(all, std::max<std::size_t>(most / by_step.size(), 2));
    // Equal launches have equal counts.
    const auto distinct = std::ranges::count(job.launches, step, &LaunchPlan::step);
    if (!is_check) count = std::min(count, static_cast<std::size_t>(distinct));
    for (std::size_t i = 0; i < count; ++i) {
      // Faults are likeliest in the first and the last. Counts are best taken from the middle of each share.
      const auto index =
          is_check ? i * (all - 1) / std::max<std::size_t>(count - 1, 1) : (2 * i + 1) * all / (2 * count);
      chosen[positions[index]] = static_cast<double>(all) / static_cast<double>(count);
    }
  }
  return chosen;
}

/// The simulator stands in for the modelled device, or else for the only one in the file.
std::pair<Candidate, std::vector<std::string>> tuned_for_simulation(const SimulationRequest& request,
                                                                    const Session& session) {
  auto tunings = read_tune_file(request.tuned);
  const bool has_modelled =
      std::ranges::any_of(tunings, [&](const Tuning& one) { return one.device.name == request.device.name; });
  const auto name = has_modelled || tunings.empty() ? request.device.name : tunings.front().device.name;
  for (auto& tuning : tunings) {
    if (tuning.device.name == name) tuning.device = session.info();
  }
  return tuned_candidate(tunings, request.workload, session);
}

/// Oclgrind would choose work-groups of one work-item.
Candidate without_drivers_choice(Candidate candidate) {
  if (candidate.local == LocalSize::driver()) candidate.local = LocalSize::heuristic();
  std::erase_if(candidate.step_locals, [](const auto& step) { return step.second.empty(); });
  return candidate;
}

std::optional<std::size_t> buffer_behind(const LaunchArgument& argument) {
  if (const auto* const shared = std::get_if<SharedArgument>(&argument)) return shared->position;
  const auto* const alias = std::get_if<AliasPlan>(&std::get<ArgumentPlan>(argument).value);
  return alias != nullptr ? std::optional(alias->owner) : std::nullopt;
}

class JobSimulator {
 public:
  JobSimulator(const SimulationRequest& request, const Session& session, const Candidate& candidate)
      : request_(request),
        job_(request.workload.unroll(candidate.parameters, Role::candidate)),
        runner_(session, request.workload, GuardBands::none) {
    std::set<Compilation> built;
    for (const auto& [step, position] : largest_launches(job_)) {
      const auto kernel = request.workload.kernel(candidate.parameters, Role::candidate, step);
      if (built.insert(kernel.compilation).second) build_for_simulation(session, kernel, request.purpose);
    }
    plan_ = runner_.plan(candidate);
    launch_.emplace(runner_.launch_of(plan_));
    for (const auto& memory : launch_->memories) {
      if (memory && is_filled(memory->plan().access)) memory->write(memory->initial());
    }
  }

  std::vector<SimulatedLaunch> run() {
    const auto chosen = choose_launches(job_, request_.purpose);
    std::vector<SimulatedLaunch> launches;
    double budget = request_.budget;
    for (std::size_t position = 0; position < job_.order.size(); ++position) {
      bool is_whole = false;
      if (const auto found = chosen.find(position); found != chosen.end()) {
        const auto share = std::max(budget, 0.0) / static_cast<double>(chosen.size() - launches.size());
        const auto& launch = launches.emplace_back(run_launch(position, found->second, share));
        const auto& outcome = launch.outcome;
        budget -= outcome.instructions;
        is_whole = outcome.groups_run == launch.groups() && !outcome.skipped_rounds &&
                   !outcome.was_cut_short && !outcome.met_unknown_values;
      }
      if (is_whole) continue;
      for_each_buffer(position, [&](std::size_t /*argument*/, std::size_t buffer, Access access) {
        if (access != Access::in) unknown_.insert(buffer);
      });
    }
    return launches;
  }

 private:
  void for_each_buffer(std::size_t position,
                       const std::function<void(std::size_t, std::size_t, Access)>& visit) const {
    const auto& arguments = plan_.launches[job_.order[position]].arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const auto buffer = buffer_behind(arguments[i]);
      if (buffer && launch_->memories[*buffer]) visit(i, *buffer, launch_->memories[*buffer]->plan().access);
    }
  }

  /// One work-group's share of what the local memory leaves of the first cache.
  std::size_t l1_share(const SimulatedLaunch& launch) const {
    const double on_each_unit =
        std::ceil(static_cast<double>(launch.groups()) / static_cast<double>(request_.device.compute_units));
    const double resident =
        std::min(resident_groups(launch.local.total(), launch.local_bytes, request_.l1_bytes), on_each_unit);
    return static_cast<std::size_t>(
        std::max(request_.l1_bytes / resident - static_cast<double>(launch.local_bytes), 0.0));
  }

  SimulatedLaunch run_launch(std::size_t position, double repeats, double budget) {
    const auto& launch = launch_->sequence->launch_at(position);
    const auto& job = request_.workload.job(Role::candidate);
    const auto& step = job.launches[job_.launches[job_.order[position]].step];
    SimulatedLaunch simulated{step.name, repeats, launch.grid().global, launch.grid().local,
                              launch.limits().local_bytes_per_group};
    LaunchRequest request{request_.purpose, budget, has_fast_math(job.options), l1_share(simulated)};
    request.written = &written_;
    for_each_buffer(position, [&](std::size_t argument, std::size_t buffer, Access access) {
      if (!is_filled(access)) request.unfilled.insert(argument);
      if (unknown_.contains(buffer)) request.unknown.insert(argument);
    });
    load_simulator().watch_next_launch(request, simulated.outcome);
    checked([&] { launch.enqueue().wait(); });
    if (const auto& failure = simulated.outcome.failure; !failure.empty()) {
      throw Error(fmt::format("{}: the simulator cannot run kernel {}: {}. Run it on a device instead.",
                              step.place, step.kernel, failure));
    }
    return simulated;
  }

  const SimulationRequest& request_;
  JobPlan job_;
  WorkloadRunner runner_;
  PlannedJob plan_;
  std::optional<SpecLaunch> launch_;
  /// Among the spec's buffers.
  std::set<std::size_t> unknown_;
  WrittenBytes written_;
};

}  // namespace

Simulation simulate_job(const SimulationRequest& request) {
  const SimulatorScope scope(request.device);
  // Or Oclgrind lists every work-group of the launch that it will never run.
  ::setenv("OCLGRIND_QUICK", "1", 1);
  const Session session(SimulatorScope::selector);
  Simulation simulation{.candidate = request.candidate};
  if (!request.tuned.empty())
    std::tie(simulation.candidate, simulation.warnings) = tuned_for_simulation(request, session);
  simulation.candidate = without_drivers_choice(simulation.candidate);
  try {
    simulation.launches = JobSimulator(request, session, simulation.candidate).run();
  } catch (const Error& error) {
    simulation.failure = failed_measurement(error);
  }
  for (const auto& launch : simulation.launches) {
    for (const auto& read : launch.outcome.stray_reads)
      simulation.warnings.push_back(
          fmt::format("{}: {}. Run clgauge check.", to_string(read.line), read.message));
  }
  return simulation;
}

}  // namespace clgauge
