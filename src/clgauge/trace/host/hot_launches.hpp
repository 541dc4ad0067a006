#pragma once

#include "clgauge/results/program_gain.hpp"
#include "clgauge/trace/host/recipe_spec.hpp"
#include "clgauge/trace/host/trace.hpp"
#include "clgauge/tune/tune.hpp"

namespace clgauge {

struct ProgramTuneOptions {
  std::vector<std::string> command;
  /// Its budgets are for all launches together. Without a device, each is tuned on the one that it ran on.
  TuneOptions search;
  std::vector<std::string> recipes{};
  std::uint64_t capture_limit = default_capture_limit;
  bool allows_past_limit = false;
  bool preload = false;

  /// For the captured specs, and the searches' journal.
  std::filesystem::path folder() const { return search.out.string() + ".kernels"; }
};

/// One of a program's hot launches, on its way through `tune -- PROGRAM`.
struct HotLaunch {
  /// Whether it has a change that nothing speaks against so far.
  bool is_hopeful() const { return tuning && row.objection.empty(); }
  void reject(std::string objection) { row.objection = std::move(objection); }

  layer::Key key = 0;
  Recording::KernelLaunch launch;
  ProgramGain::Launch row;
  /// Nothing if it was not captured.
  std::optional<CapturedFiles> files{};
  std::optional<RecipeSpec> recipe{};
  /// Its `in_program` is always set.
  std::optional<Tuning> tuning{};
};

struct CapturedProgram {
  /// The most time first.
  std::vector<HotLaunch> launches;
  Nanoseconds elapsed{};
  std::vector<std::string> warnings{};
};

/// Runs the program twice: to find its hot launches, and to capture the first of each. Then gives them their
/// recipes. Throws InputError if it fails, or if a recipe of the user's fits nothing.
CapturedProgram capture_hot_launches(const ProgramTuneOptions& options);

}  // namespace clgauge
