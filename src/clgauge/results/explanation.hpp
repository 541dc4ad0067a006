#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clgauge/core/extent.hpp"
#include "clgauge/core/kernel_resources.hpp"
#include "clgauge/core/measurement.hpp"
#include "clgauge/results/comparison.hpp"
#include "clgauge/results/kernel_fault.hpp"

// The results of `check` and `explain`.

namespace clgauge {

/// How much of a kernel or job the simulator ran.
struct Coverage {
  std::size_t launches = 0;
  std::size_t launches_run = 0;
  /// Of the launches that ran.
  std::size_t groups = 0;
  std::size_t groups_run = 0;
  bool skipped_rounds = false;
  bool met_unknown_values = false;
  bool was_cut_short = false;

  bool is_whole() const {
    return launches_run == launches && groups_run == groups && !skipped_rounds && !was_cut_short;
  }
};

struct CheckedKernel {
  /// With its sizes and its parameters.
  std::string name;
  Coverage coverage{};
  std::vector<KernelFault> faults{};
  /// Why it could not be simulated.
  std::string failure{};
};

/// The time that one part of the GPU would need, if it were the only limit.
struct Demand {
  /// "memory bandwidth"
  std::string part;
  Nanoseconds time{};
};

/// A cause of lost time.
struct Finding {
  /// For programs: "bank_conflict".
  std::string kind;
  /// Nothing for a cause in the launch's shape.
  std::optional<FileLine> line{};
  /// "a 32-way bank conflict in local memory"
  std::string cause{};
  std::string remedy{};
  /// By how much the estimate would fall without it.
  Nanoseconds cost{};
};

struct ExplainedLine {
  FileLine place;
  std::string text{};
  /// For the whole job. All 0 for a line that is there only to be read with the others.
  Counts counts{};
};

struct ExplainedStep {
  std::string name;
  double launches = 0;
  Extent local{};
  std::size_t local_bytes = 0;
  /// The share of a compute unit's warps that the work-groups' size and local memory let it hold.
  double occupancy = 0;
  Nanoseconds time{};
};

/// What a real device says of the kernel.
struct DeviceFacts {
  std::string device;
  Measurement measurement{};
  KernelResources resources{};
  /// As for a step, but with the registers too. Only for NVIDIA's GPUs.
  std::optional<double> occupancy{};
  /// With a profile of that device, and the spec's `bytes` or `flops`.
  std::optional<double> roof_share{};
};

struct Explanation {
  /// With its sizes and its parameters.
  std::string name;
  /// The GPU that the estimate is for.
  std::string modelled_device{};
  Coverage coverage{};
  Nanoseconds estimate{};
  /// The largest first, as are the findings.
  std::vector<Demand> demands{};
  /// What to do about the largest demand.
  std::string advice{};
  std::vector<Finding> findings{};
  std::vector<ExplainedStep> steps{};
  std::vector<ExplainedLine> lines{};
  std::optional<DeviceFacts> on_device{};
};

/// Two explanations side by side.
struct Versus {
  /// Why the slower one is slower. Empty if they are alike.
  std::string difference;
  /// The second against the first, in pairs on the real device.
  std::optional<ComparedRow> race{};
};

struct ExplanationReport {
  std::vector<Explanation> explanations;
  /// There are then two explanations.
  std::optional<Versus> versus{};
};

}  // namespace clgauge
