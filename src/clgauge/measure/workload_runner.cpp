#include "clgauge/measure/workload_runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/measure/sampler.hpp"
#include "clgauge/measure/spec_arguments.hpp"
#include "clgauge/opencl/program_cache.hpp"
#include "clgauge/spec/data.hpp"

namespace clgauge {
namespace {

/// Equal for two sets of arguments that hold the same data.
std::string data_key(const ArgumentPlan& plan) {
  const auto digits = [](const Bytes& bytes) {
    return std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  };
  if (const auto* const scalar = std::get_if<ScalarPlan>(&plan.value)) return digits(scalar->value) + ';';
  if (const auto* const alias = std::get_if<AliasPlan>(&plan.value))
    return fmt::format("{};", alias->offset_bytes);
  const auto* const memory = std::get_if<MemoryPlan>(&plan.value);
  if (memory == nullptr) return ";";
  auto key = fmt::format("{} {} ", memory->count, to_string(memory->image));
  if (const auto* const constant = std::get_if<ConstantFill>(&memory->fill)) key += digits(constant->element);
  if (const auto* const random = std::get_if<RandomFill>(&memory->fill); random != nullptr && random->range) {
    key += fmt::format("{} {}", random->range->low, random->range->high);
  }
  return key + ';';
}

}  // namespace

Kernel WorkloadRunner::build(const Configuration& configuration, Role role) const {
  const auto [compilation, file, name] = workload_.kernel(configuration, role);
  auto& cache = program_cache(session_);
  const auto program = cache.program(compilation, file);
  cache.kernel(program, name, fmt::format("{}: {}", workload_.spec_file().string(), file.string()));
  return {session_, program, name};
}

WorkloadRunner::Plan WorkloadRunner::plan(const Candidate& candidate, Role role) const {
  const auto geometry = workload_.geometry(candidate.parameters, role);
  const auto padding = geometry.pad ? Padding::allowed : Padding::forbidden;
  const auto local = geometry.local.empty() ? candidate.local : LocalSize(geometry.local);
  const auto spec_name = workload_.spec_file().string();
  Plan planned{build(candidate.parameters, role), {}, {}, geometry.offset};
  try {
    if (local.choice == LocalSize::Choice::driver && workload_.arguments_need_local()) {
      throw GridError("the driver cannot choose a local size that the arguments depend on. Give one.");
    }
    // Local memory may grow with the local size in any way, so the heuristic steps down until it fits.
    for (auto limits = planned.kernel.limits();; limits.kernel_max_size = planned.grid.local.total() - 1) {
      planned.grid = make_grid(geometry.global, local, limits, padding);
      planned.arguments = workload_.arguments(candidate.parameters, planned.grid.global, planned.grid.local);
      auto with_arguments = limits;
      with_arguments.local_bytes_per_group += local_bytes(planned.arguments);
      if (with_arguments.local_bytes_per_group <= limits.local_memory_bytes) break;
      if (local.choice != LocalSize::Choice::heuristic || planned.grid.local.total() == 1 ||
          !limits.required.empty()) {
        make_grid(geometry.global, local, with_arguments, padding);
      }
    }
  } catch (const GridError& error) {
    throw GridError(fmt::format("{}: kernel {}: {}", spec_name, planned.kernel.name(), error.what()));
  }
  check_spec_arguments(planned.kernel, planned.arguments, spec_name);
  return planned;
}

Memories WorkloadRunner::memories_for(const std::vector<ArgumentPlan>& arguments) {
  latest_memories_.resize(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    auto& memory = latest_memories_[i];
    if (!std::holds_alternative<MemoryPlan>(arguments[i].value)) continue;
    if (memory && data_key(memory->argument()) == data_key(arguments[i])) continue;
    memory.reset();
    memory = std::make_shared<const ArgumentMemory>(session_, arguments[i], i);
  }
  return latest_memories_;
}

Trial WorkloadRunner::bare_trial(const Plan& planned, const Memories& memories) const {
  const auto& [global, local, warning] = planned.grid;
  const auto launch = Launch(planned.kernel, make_arguments(session_, planned.arguments, memories))
                          .over(global)
                          .offset(planned.offset)
                          .local(local.empty() ? LocalSize::driver() : LocalSize(local));
  launch.grid();
  const auto for_each_memory = [memories](auto action) {
    return [memories, action] {
      for (const auto& memory : memories) {
        if (memory) std::invoke(action, *memory);
      }
    };
  };
  return {.poison = for_each_memory(&ArgumentMemory::refresh),
          .reset = for_each_memory(&ArgumentMemory::reset),
          .run = [launch] { return launch.enqueue(); },
          .verify = [memories, kernel = planned.kernel] { return check_stray_writes(memories, kernel); },
          .warnings = warning.empty() ? std::vector<std::string>{} : std::vector{warning}};
}

ExpectedOutputs WorkloadRunner::outputs_of(const Plan& source) {
  const auto require_pass = [&](const Check& check) {
    if (check.passed()) return;
    throw InputError(
        fmt::format("{}: kernel {} cannot be the reference: {}. Mend it; an output that is only partly "
                    "written needs \"access\": \"inout\".",
                    workload_.spec_file().string(), source.kernel.name(), check.message));
  };
  const auto memories = memories_for(source.arguments);
  Sampler sampler(session_, bare_trial(source, memories), {});
  if (!sampler.check()) require_pass(Check::wrong(sampler.result().message));
  ExpectedOutputs outputs(memories.size());
  for (std::size_t i = 0; i < memories.size(); ++i) {
    if (!memories[i] || memories[i]->plan().access == Access::in || memories[i]->plan().expect) continue;
    outputs[i] = read_output(*memories[i]);
    require_pass(check_plausible(*memories[i], *outputs[i]));
  }
  return outputs;
}

std::shared_ptr<const ExpectedOutputs> WorkloadRunner::expected_for(const Candidate& candidate,
                                                                    const Memories& memories) {
  std::optional<Plan> source;
  if (workload_.has_reference()) {
    source = plan({candidate.parameters}, Role::reference);
  } else if (first_) {
    source = plan(*first_);
  }
  std::string key = source ? to_string(source->grid.global) + '+' + to_string(source->offset) + ';' : "none";
  if (source) {
    for (const auto& argument : source->arguments) key += data_key(argument);
  }
  if (expected_ && key == expected_key_) return expected_;
  auto outputs = source ? outputs_of(*source) : ExpectedOutputs(memories.size());
  for (std::size_t i = 0; i < memories.size(); ++i) {
    if (memories[i] && memories[i]->plan().expect) outputs[i] = expected_data(memories[i]->argument());
  }
  expected_key_ = key;
  return expected_ = std::make_shared<const ExpectedOutputs>(std::move(outputs));
}

Trial WorkloadRunner::trial(const Candidate& candidate) {
  const auto planned = plan(candidate);
  const auto memories = memories_for(planned.arguments);
  auto trial = bare_trial(planned, memories);
  trial.verify = [stray_writes = trial.verify, memories, expected = expected_for(candidate, memories),
                  tolerance = Tolerance{workload_.rtol(), workload_.atol()}, strict = strict_] {
    const auto check = stray_writes();
    return check.passed() ? check_outputs(memories, *expected, tolerance, strict) : check;
  };
  return trial;
}

void WorkloadRunner::hold_against(std::optional<Candidate> first) {
  if (first != first_ && !workload_.has_reference()) expected_.reset();
  first_ = std::move(first);
  strict_ = true;
}

}  // namespace clgauge
