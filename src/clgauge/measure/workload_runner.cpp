#include "clgauge/measure/workload_runner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clgauge/measure/spec_arguments.hpp"
#include "clgauge/spec/data.hpp"
#include "clgauge/spec/fill.hpp"

namespace clgauge {
namespace {

/// Equal for two sets of arguments that hold the same data.
std::string data_key(const ArgumentPlan& plan) {
  if (const auto* const scalar = std::get_if<ScalarPlan>(&plan.value))
    return key_of_fill(ConstantFill{scalar->value});
  if (const auto* const alias = std::get_if<AliasPlan>(&plan.value))
    return fmt::format("{};", alias->offset_bytes);
  const auto* const memory = std::get_if<MemoryPlan>(&plan.value);
  if (memory == nullptr) return ";";
  auto key = fmt::format("{} {} {} {} {} ", plan.type.layout(), memory->count, memory->checked.first,
                         memory->checked.count, memory->image ? to_string(memory->image->size) : "");
  for (const auto& fill : memory->fills) key += key_of_fill(fill);
  return key + (memory->expect ? key_of_fill(*memory->expect) : ";");
}

/// Equal for two plans of one job that compute the same.
std::string work_key(const PlannedJob& job) {
  std::string key = fmt::format("{} {} ", fmt::join(job.order, ","), fmt::join(job.holders, ","));
  for (const auto& argument : job.arguments) {
    const auto* const memory = std::get_if<MemoryPlan>(&argument.value);
    if (memory != nullptr && memory->access != Access::scratch) key += data_key(argument);
  }
  for (const auto& launch : job.launches) {
    key += fmt::format("{} {}+{};", launch.kernel.name(), to_string(launch.grid.global),
                       to_string(launch.offset));
    for (const auto& argument : launch.arguments) {
      const auto* const shared = std::get_if<SharedArgument>(&argument);
      key += plan_of(argument, job.arguments).type.layout();
      key += shared != nullptr ? fmt::format("{};", shared->position)
                               : data_key(std::get<ArgumentPlan>(argument));
    }
  }
  return key;
}

}  // namespace

Candidate default_candidate(const Workload& workload) {
  const auto baseline = workload.baseline(BaselineUse::as_default);
  if (!baseline) return {workload.space().first()};
  if (baseline->is_by_driver) return {baseline->parameters, LocalSize::driver()};
  return {baseline->parameters, baseline->local.empty() ? LocalSize() : LocalSize(baseline->local)};
}

Memories WorkloadRunner::memories_for(const std::vector<ArgumentPlan>& arguments) {
  latest_memories_.resize(arguments.size());
  std::vector<bool> is_new(arguments.size());
  // Those that are filled from others come second.
  for (const bool derived : {false, true}) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const auto* const plan = std::get_if<MemoryPlan>(&arguments[i].value);
      if (plan == nullptr) continue;
      const auto sources = fill_sources_of(*plan);
      auto& memory = latest_memories_[i];
      const bool has_new_source =
          std::ranges::any_of(sources, [&](std::size_t source) { return is_new[source]; });
      if (sources.empty() == derived ||
          (memory && !has_new_source && data_key(memory->argument()) == data_key(arguments[i])))
        continue;
      memory.reset();
      memory = std::make_shared<const ArgumentMemory>(session_, arguments[i], i + (data_set_ << 32U),
                                                      latest_memories_, guard_bands_);
      is_new[i] = true;
    }
  }
  return latest_memories_;
}

std::shared_ptr<const OutputCheck> WorkloadRunner::output_check_for(const Candidate& candidate,
                                                                    const SpecLaunch& launch) {
  std::optional<PlannedJob> source;
  if (workload_.has_reference()) {
    source = plan({candidate.parameters}, Role::reference);
  } else if (first_) {
    source = plan(*first_);
  }
  auto key = source ? work_key(*source) : "none";
  for (const auto& output : launch.outputs)
    key += output.plan().expect ? data_key(output.memory().argument())
                                : output.name() + to_string(output.type());
  if (output_check_ && key == output_check_key_) return output_check_;
  output_check_.reset();
  auto check = std::make_shared<const OutputCheck>(launch.outputs,
                                                   source ? std::optional(launch_of(*source)) : std::nullopt,
                                                   Tolerance{workload_.rtol(), workload_.atol()});
  if (source && !check->source_check().passed()) {
    throw InputError(
        fmt::format("{}: kernel {} cannot be the reference: {}. Mend it; an output that is only partly "
                    "written needs \"access\": \"inout\".",
                    workload_.spec_file().string(), source->launches[source->order.back()].kernel.name(),
                    check->source_check().message));
  }
  output_check_key_ = key;
  return output_check_ = std::move(check);
}

Trial WorkloadRunner::trial(const Candidate& candidate, std::shared_ptr<Findings> findings,
                            Scrutiny scrutiny) {
  const auto planned = plan(candidate);
  const auto launch = launch_of(planned);
  auto trial = launch.trial();
  trial.verify = [stray_writes = trial.verify, outputs = output_check_for(candidate, launch), launch,
                  strict = strict_, findings = std::move(findings), scrutiny] {
    auto check = stray_writes();
    if (check.passed()) check = (*outputs)(launch, strict, findings.get());
    if (!check.passed() || !check.compared || scrutiny == Scrutiny::one_launch || !run_on_extremes(launch))
      return check;
    const auto second = (*outputs)(launch, strict, nullptr);
    if (second.passed()) return check;
    return Check::wrong(fmt::format(
        R"(the kernel reads an "out" buffer or a "scratch" one before it writes it, or has a data race: on other old contents, )"
        R"({}. If it should read it, say "inout" and give a "fill")",
        second.message));
  };
  if (const auto& warning = planned.launches.front().grid.warning; !warning.empty())
    trial.warnings.push_back(warning);
  return trial;
}

std::vector<StepResult> WorkloadRunner::steps_of(const Candidate& candidate, const Measurement& measurement) {
  if (!workload_.has_steps()) return {};
  const auto planned = plan(candidate);
  return measurement.ok() && measurement.clock == Clock::device ? time_steps(planned, launch_of(planned))
                                                                : planned.steps;
}

void WorkloadRunner::hold_against(std::optional<Candidate> first) {
  if (first != first_ && !workload_.has_reference()) output_check_.reset();
  first_ = std::move(first);
  strict_ = true;
}

void WorkloadRunner::use_data_set(std::uint64_t number) {
  if (std::exchange(data_set_, number) == number) return;
  output_check_.reset();
  latest_memories_.clear();
}

bool WorkloadRunner::has_other_data_sets(const Candidate& candidate) const {
  bool has_random_input = false;
  for (const auto& argument : plan(candidate).arguments) {
    const auto* const memory = std::get_if<MemoryPlan>(&argument.value);
    if (memory == nullptr) continue;
    if (memory->expect) return false;
    for (const auto& fill : memory->fills)
      has_random_input = has_random_input || std::holds_alternative<RandomFill>(fill);
  }
  return has_random_input;
}

}  // namespace clgauge
