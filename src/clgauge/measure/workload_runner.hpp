#pragma once

#include <memory>
#include <optional>

#include "clgauge/measure/output_check.hpp"
#include "clgauge/spec/workload.hpp"

namespace clgauge {

/// A thorough check takes a second launch, which shows a kernel that reads an `out` buffer first.
enum class Scrutiny { one_launch, thorough };

/// What is run of a workload that is not tuned: its baseline, or else its first configuration.
Candidate default_candidate(const Workload& workload);

/// Turns a workload's candidates into trials, in this process. Memory and expected outputs are shared among
/// the candidates that agree on them.
class WorkloadRunner {
 public:
  WorkloadRunner(Session session, Workload workload, GuardBands guard_bands = GuardBands::around_buffers)
      : session_(std::move(session)),
        workload_(std::move(workload)),
        planner_(session_, workload_),
        guard_bands_(guard_bands) {}

  /// Throws BuildError, GridError, or another InputError. Nothing is allocated yet.
  PlannedJob plan(const Candidate& candidate, Role role = Role::candidate) const {
    return planner_.plan(candidate, role);
  }
  void build(const Configuration& configuration, Role role) const { planner_.build(configuration, role); }

  /// Runs the reference, if its outputs are not known yet. The trial's check fills in `findings`, if given.
  Trial trial(const Candidate& candidate, std::shared_ptr<Findings> findings = {},
              Scrutiny scrutiny = Scrutiny::thorough);

  /// From now on, outputs with no reference or `expect` must be plausible, and must match `first`'s, if
  /// given.
  void hold_against(std::optional<Candidate> first);
  /// From now on, random inputs have the values of that set. The usual one is 0.
  void use_data_set(std::uint64_t number);
  /// False if no input is random, or if an `expect` holds for the usual set only.
  bool has_other_data_sets(const Candidate& candidate) const;
  /// Allocates what the latest trial or launch has not.
  SpecLaunch launch_of(const PlannedJob& planned) {
    return {session_, planned, memories_for(planned.arguments)};
  }
  /// For a candidate that has just been measured. Empty for a spec with one kernel. The steps have no times
  /// if the measurement failed, or could not trust the device's clock.
  std::vector<StepResult> steps_of(const Candidate& candidate, const Measurement& measurement);
  /// For the next trial. The caller vouches that each holds what the argument at its position asks for.
  void use_memories(Memories memories) { latest_memories_ = std::move(memories); }

 private:
  Memories memories_for(const std::vector<ArgumentPlan>& arguments);
  std::shared_ptr<const OutputCheck> output_check_for(const Candidate& candidate, const SpecLaunch& launch);

  Session session_;
  Workload workload_;
  JobPlanner planner_;
  GuardBands guard_bands_;
  Memories latest_memories_;
  std::uint64_t data_set_ = 0;
  std::string output_check_key_;
  std::shared_ptr<const OutputCheck> output_check_;
  std::optional<Candidate> first_;
  bool strict_ = false;
};

}  // namespace clgauge
