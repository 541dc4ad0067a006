#pragma once

#include <vector>

#include "clgauge/core/kernel_resources.hpp"
#include "clgauge/core/local_size.hpp"
#include "clgauge/core/step_result.hpp"
#include "clgauge/measure/declared_types.hpp"
#include "clgauge/spec/workload.hpp"

namespace clgauge {

/// One way to run a workload. Where the spec fixes `local`, that is used.
struct Candidate {
  Configuration parameters{};
  /// In a job, it is the heuristic's or the driver's choice, for the steps that `step_locals` leaves out.
  LocalSize local{};
  StepLocals step_locals{};

  bool operator==(const Candidate&) const = default;
};

/// A built kernel with a legal grid and arguments of the right types.
struct PlannedLaunch {
  /// Among the plan's `steps`, if it has any.
  std::size_t step = 0;
  Kernel kernel;
  Grid grid;
  Extent offset;
  std::vector<LaunchArgument> arguments;
};

/// A candidate that is ready to run, but for its memory.
struct PlannedJob {
  /// Of a spec with one kernel. Empty for one with steps.
  Extent local() const { return steps.empty() ? launches.front().grid.local : Extent(); }
  /// Whether a local size is over what the driver states for its kernel.
  bool is_past_stated_limit() const;
  KernelResources resources() const;

  /// The spec's `args` or `buffers`.
  std::vector<ArgumentPlan> arguments;
  /// These three are as in a JobPlan.
  std::vector<PlannedLaunch> launches;
  std::vector<std::size_t> order;
  std::vector<std::size_t> holders;
  /// Those that run, with no times. Empty for a spec with one kernel.
  std::vector<StepResult> steps;
};

class JobPlanner {
 public:
  JobPlanner(Session session, Workload workload)
      : session_(std::move(session)), workload_(std::move(workload)) {}

  /// Throws BuildError, GridError, or another InputError.
  PlannedJob plan(const Candidate& candidate, Role role) const;
  /// Only builds the kernels that the job runs.
  void build(const Configuration& configuration, Role role) const;

 private:
  Kernel kernel_of(const Configuration& configuration, Role role, std::size_t step) const;
  LocalSize local_for_step(const Candidate& candidate, Role role, std::size_t step) const;
  PlannedLaunch plan_launch(const Configuration& configuration, Role role, const LaunchPlan& launch,
                            const Kernel& kernel, const LocalSize& local) const;
  void check_types(const Configuration& configuration, Role role, std::size_t step,
                   const PlannedLaunch& launch, const std::vector<ArgumentPlan>& shared) const;

  Session session_;
  Workload workload_;
  mutable DeclaredTypeCheck check_declared_type_;
};

/// For each step that runs, the position of its launch with the most work-items.
std::map<std::size_t, std::size_t> largest_launches(const JobPlan& job);

}  // namespace clgauge
