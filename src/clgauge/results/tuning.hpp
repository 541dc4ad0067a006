#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/core/device_info.hpp"
#include "clgauge/core/kernel_resources.hpp"
#include "clgauge/core/local_size.hpp"
#include "clgauge/core/measurement.hpp"
#include "clgauge/core/settings.hpp"
#include "clgauge/core/step_result.hpp"
#include "clgauge/core/work.hpp"

namespace clgauge {

/// One configuration and local size, and how it did.
struct TuningTrial {
  Settings parameters{};
  /// Empty where the driver chose, or where the trial failed before it had one.
  Extent local{};
  Measurement measurement{};
  /// It ran, although the driver states a lower limit for the kernel. Another driver version may refuse it.
  bool past_stated_limit = false;
  /// The final race could not tell it from the winner.
  bool tied = false;
  /// For a finalist, its time (or other objective) over the winner's, from the rounds that both ran;
  /// otherwise 0.
  double vs_best = 0;
  /// Where several devices shared the search: "device 1", or "rank 2, device 1".
  std::string measured_on{};
  /// The same for two trials whose configurations compile to the same code. Empty where that is not known.
  std::string code_hash{};
  /// For a spec with `steps`, those that ran. `local` is then empty.
  std::vector<StepResult> steps{};
  /// While it ran again and again. 0 unless the objective needs it.
  double power_watts = 0;
  /// Nothing if it did not build, or if the file does not say.
  std::optional<KernelResources> resources{};
};

/// What a tuning makes as small as it can: the time of a run, its energy, or the product of the two.
enum class Objective { time, energy, energy_delay };

/// What candidates' outputs were held against. `first_candidate` is the first of those that most agree with.
/// With `recording`, nothing ran: the search was a replay.
enum class Standard { reference, expected_files, first_candidate, recording };

/// What a tuning keeps of its spec, so that its results can be used at other sizes without the spec.
/// Expressions are kept as text.
struct TunedSpec {
  /// A size or a parameter whose values follow from the sizes. Each expression gives a value or a list.
  struct Dependent {
    std::string name;
    std::vector<std::string> expressions;

    bool operator==(const Dependent&) const = default;
  };
  /// An argument in local memory.
  struct LocalMemory {
    std::string count;
    std::size_t element_bytes = 0;

    bool operator==(const LocalMemory&) const = default;
  };

  /// The kernel's file, from the tune file's folder.
  std::string source{};
  /// The two halves of the tuning's fingerprint: of the kernel's source with its includes, and of the rest.
  std::string code_fingerprint{};
  std::string work_fingerprint{};
  /// Without the parameters.
  std::string options{};
  std::vector<Dependent> sizes{};
  std::vector<Dependent> parameters{};
  std::vector<std::string> constraints{};
  /// Empty for a spec with `steps`, whose launches add to the constraints instead.
  std::vector<std::string> global{};
  std::vector<std::string> local{};
  std::vector<std::string> offset{};
  bool pad = false;
  std::vector<LocalMemory> local_memory{};

  bool operator==(const TunedSpec&) const = default;
};

/// What `tune -- PROGRAM` adds to a tuning: the change to the program's launch, and how it did there.
struct InProgram {
  struct Argument {
    enum class Kind { value, local_memory, memory, sampler };

    std::string name;
    Kind kind = Kind::value;
    /// A hash of its value or shape in the launch that was verified. Nothing if it may differ.
    std::optional<std::uint64_t> likeness{};
    /// An integer's value, or the bytes of local memory, in place of the program's.
    std::optional<std::int64_t> replacement{};
  };

  /// Why it is not applied. Empty if it is.
  std::string objection{};
  /// Without one, only the local size changes.
  std::string recipe{};
  Settings parameters{};
  Extent global{};
  Extent local{};
  /// All of the kernel's, with a recipe.
  std::vector<Argument> arguments{};
  /// Of all such launches in one run, without the change and with it. 0 if it was not tried.
  Nanoseconds own_time{};
  Nanoseconds tuned_time{};
};

/// The search for one kernel, at one combination of sizes, on one device.
struct Tuning {
  /// The spec's name, and its kernel's. A job's kernels are joined with '+'.
  std::string name;
  std::string kernel;
  Settings sizes;
  DeviceInfo device;
  /// Of the sources, arguments and data: it changes when they do.
  std::string fingerprint;
  Standard standard = Standard::reference;
  /// The number of candidates in the space.
  std::size_t space_size = 0;
  /// Over all the runs that it took.
  Seconds elapsed{};
  /// Stopped by Ctrl-C. There was no final race, and every time below is from the search.
  bool interrupted = false;

  /// Nothing if no candidate was correct.
  std::optional<TuningTrial> best;
  /// What one launch of the winner does.
  Work work;
  /// The spec's `baseline`, or else the first configuration with the driver's choice of local size.
  std::optional<TuningTrial> baseline;
  /// Where the local size was searched.
  std::optional<TuningTrial> heuristic;
  /// Where `best` is past the stated limit.
  std::optional<TuningTrial> best_within_limit;
  /// The finalists, fastest first, with fresh samples.
  std::vector<TuningTrial> leaders;
  /// Every candidate that was tried, in order, with the brief measurement of the search.
  std::vector<TuningTrial> trials;
  /// How many of those an earlier run had measured.
  std::size_t resumed = 0;
  /// The one that ran, never "auto". Empty if the file does not say.
  std::string strategy{};
  std::uint64_t seed = 0;
  bool space_size_is_estimate = false;
  /// Doubts about the whole tuning, such as a parameter that has no effect.
  std::vector<std::string> warnings{};
  /// The spec gives `baseline`, as the configuration that is in use today.
  bool baseline_is_given = false;
  /// The race did not show the winner to be faster than the baseline.
  bool no_gain = false;
  /// How many of the winner's launches were checked in the race, and on how many sets of data. 0 if not
  /// known.
  std::size_t checked_launches = 0;
  std::size_t data_sets = 0;
  /// Nothing for another tuner's results, and in the files of the first release.
  std::optional<TunedSpec> spec{};
  Objective objective = Objective::time;
  std::optional<InProgram> in_program{};
};

}  // namespace clgauge
