#include "clgauge/measure/job_planner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/measure/spec_arguments.hpp"
#include "clgauge/opencl/program_cache.hpp"
#include "clgauge/opencl/resources.hpp"
#include "clgauge/spec/job.hpp"

namespace clgauge {
namespace {

LocalSize fitted_to(const LocalSize& local, const GeometryPlan& geometry) {
  const bool stays = local.choice != LocalSize::Choice::fixed || geometry.pad ||
                     local.extent.dimensions() != geometry.global.dimensions();
  return stays ? local : fit_local(local.extent, geometry.global);
}

LocalSize local_of_launch(const StepResult& step, const GeometryPlan& geometry) {
  if (!geometry.local.empty()) return geometry.local;
  if (!step.local_is_open) return LocalSize::heuristic();
  return fitted_to(LocalSize::or_driver(step.local), geometry);
}

void require_swappable(const std::vector<ArgumentPlan>& buffers, const std::vector<std::size_t>& holders,
                       bool is_the_end) {
  for (std::size_t i = 0; i < holders.size(); ++i) {
    if (holders[i] == i) continue;
    const auto& named = buffers[i];
    const auto& holder = buffers[holders[i]];
    const auto& wanted = std::get<MemoryPlan>(named.value);
    const auto& held = std::get<MemoryPlan>(holder.value);
    if (named.type.layout() != holder.type.layout() || wanted.image != held.image)
      fail_at(named.place,
              fmt::format("it is swapped with {}, which is of another type or shape", holder.name),
              "Give both the same.");
    if (is_the_end && wanted.is_output() && wanted.checked.first + wanted.checked.count > held.count) {
      fail_at(named.place,
              fmt::format("after the swaps it is what was {}, which has only {} elements", holder.name,
                          held.count),
              "Give both the same count, or compare a part with 'checked'.");
    }
  }
}

}  // namespace

bool PlannedJob::is_past_stated_limit() const {
  return std::ranges::any_of(launches, [](const PlannedLaunch& launch) {
    const auto limits = launch.kernel.limits();
    return limits.required.empty() && launch.grid.local.total() > limits.kernel_max_size;
  });
}

KernelResources PlannedJob::resources() const {
  KernelResources most;
  std::map<std::size_t, KernelResources> by_step;
  for (const auto& launch : launches) {
    if (!by_step.contains(launch.step)) by_step[launch.step] = resources_of(launch.kernel);
    const auto& own = by_step[launch.step];
    most = {std::max(most.registers, own.registers), std::max(most.spill_bytes, own.spill_bytes),
            std::max(most.private_bytes, own.private_bytes),
            std::max(most.local_bytes, own.local_bytes + local_bytes(launch.arguments))};
  }
  return most;
}

std::map<std::size_t, std::size_t> largest_launches(const JobPlan& job) {
  std::map<std::size_t, std::size_t> largest;
  for (std::size_t i = 0; i < job.launches.size(); ++i) {
    auto& position = largest.try_emplace(job.launches[i].step, i).first->second;
    if (job.launches[i].geometry.global.total() > job.launches[position].geometry.global.total())
      position = i;
  }
  return largest;
}

Kernel JobPlanner::kernel_of(const Configuration& configuration, Role role, std::size_t step) const {
  const auto [compilation, file, name] = workload_.kernel(configuration, role, step);
  auto& cache = program_cache(session_);
  const auto program = cache.program(compilation, file);
  cache.kernel(program, name, fmt::format("{}: {}", workload_.spec_file().string(), file.string()));
  return {session_, program, name};
}

void JobPlanner::build(const Configuration& configuration, Role role) const {
  for (const auto& launch : largest_launches(workload_.unroll(configuration, role)))
    kernel_of(configuration, role, launch.first);
}

LocalSize JobPlanner::local_for_step(const Candidate& candidate, Role role, std::size_t step) const {
  const auto given = candidate.step_locals.find(workload_.job(role).launches[step].name);
  const auto local =
      given == candidate.step_locals.end() ? candidate.local : LocalSize::or_driver(given->second);
  return local == LocalSize::driver() && workload_.arguments_need_local(step) ? LocalSize::heuristic()
                                                                              : local;
}

PlannedLaunch JobPlanner::plan_launch(const Configuration& configuration, Role role, const LaunchPlan& launch,
                                      const Kernel& kernel, const LocalSize& local) const {
  const auto& geometry = launch.geometry;
  const auto padding = geometry.pad ? Padding::allowed : Padding::forbidden;
  PlannedLaunch planned{0, kernel, {}, geometry.offset, {}};
  try {
    if (local.choice == LocalSize::Choice::driver && workload_.arguments_need_local(launch.step))
      throw GridError("the driver cannot choose a local size that the arguments depend on. Give one.");
    // Local memory may grow with the local size in any way, so the heuristic steps down until it fits.
    for (auto limits = kernel.limits();; limits.kernel_max_size = planned.grid.local.total() - 1) {
      planned.grid = make_grid(geometry.global, local, limits, padding);
      planned.arguments =
          workload_.launch_arguments(configuration, role, launch, planned.grid.global, planned.grid.local);
      auto with_arguments = limits;
      with_arguments.local_bytes_per_group += local_bytes(planned.arguments);
      if (with_arguments.local_bytes_per_group <= limits.local_memory_bytes) return planned;
      if (local.choice != LocalSize::Choice::heuristic || planned.grid.local.total() == 1 ||
          !limits.required.empty())
        make_grid(geometry.global, local, with_arguments, padding);
    }
  } catch (const GridError& error) {
    throw GridError(fmt::format("{}: kernel {}: {}", workload_.job(role).launches[launch.step].place,
                                kernel.name(), error.what()));
  }
}

void JobPlanner::check_types(const Configuration& configuration, Role role, std::size_t step,
                             const PlannedLaunch& launch, const std::vector<ArgumentPlan>& shared) const {
  const auto& signature = compiled(launch.kernel).signature;
  check_argument_count(signature, launch.arguments.size(),
                       workload_.job(role).launches[step].place + ": args");
  const DeclaredTypeCheck::Source source{
      [&] { return workload_.declarations(configuration, role, step); },
      [&] { return workload_.kernel(configuration, role, step).compilation; }};
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const auto& argument = plan_of(launch.arguments[i], shared);
    const auto& place =
        std::visit([](const auto& one) -> const std::string& { return one.place; }, launch.arguments[i]);
    check_argument(signature, i, outline_of(argument), place);
    check_declared_type_(launch.kernel, i, argument, place, source);
  }
}

PlannedJob JobPlanner::plan(const Candidate& candidate, Role role) const {
  const auto& configuration = candidate.parameters;
  const auto& spec = workload_.job(role);
  const auto job = workload_.unroll(configuration, role);
  PlannedJob planned{
      .arguments = {}, .launches = {}, .order = job.order, .holders = job.holders, .steps = {}};

  // A step's largest launch settles its local size, and the others fit that to their own global sizes.
  std::map<std::size_t, PlannedLaunch> models;
  for (const auto& [step, position] : largest_launches(job)) {
    const auto& geometry = job.launches[position].geometry;
    const auto kernel = kernel_of(configuration, role, step);
    const bool is_open =
        geometry.local.empty() && kernel.limits().required.empty() && geometry.global.total() > 1;
    const auto local = !geometry.local.empty() ? LocalSize(geometry.local)
                       : !spec.has_steps       ? candidate.local
                       : is_open               ? fitted_to(local_for_step(candidate, role, step), geometry)
                                               : LocalSize::heuristic();
    auto& model =
        models.emplace(step, plan_launch(configuration, role, job.launches[position], kernel, local))
            .first->second;
    model.step = planned.steps.size();
    if (spec.has_steps) planned.steps.push_back({spec.launches[step].name, model.grid.local, is_open});
  }
  for (const auto& launch : job.launches) {
    const auto& model = models.at(launch.step);
    if (!spec.has_steps) {
      planned.launches.push_back(model);
      continue;
    }
    const auto local = local_of_launch(planned.steps[model.step], launch.geometry);
    planned.launches.push_back(plan_launch(configuration, role, launch, model.kernel, local));
    planned.launches.back().step = model.step;
  }
  if (spec.has_steps) {
    for (const auto index : job.order) ++planned.steps[planned.launches[index].step].launches;
  }

  const auto& grid = planned.launches.front().grid;
  planned.arguments = workload_.arguments(configuration, grid.global, grid.local);
  for (const auto& launch : job.launches) require_swappable(planned.arguments, launch.holders, false);
  require_swappable(planned.arguments, job.holders, true);
  for (const auto& [step, model] : models) check_types(configuration, role, step, model, planned.arguments);
  require_room(session_.info(), planned.arguments, workload_.spec_file().string());
  for (const auto& launch : planned.launches)
    check_aliases(launch.arguments, planned.arguments, session_.info());
  return planned;
}

}  // namespace clgauge
