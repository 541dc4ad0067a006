#pragma once

#include "clgauge/results/tuning.hpp"
#include "clgauge/spec/workload.hpp"
#include "clgauge/trace/host/captured_spec.hpp"
#include "clgauge/trace/host/recipe.hpp"

namespace clgauge {

/// A captured spec, with what a recipe adds to it.
struct RecipeSpec {
  /// How --apply must launch the kernel to run that trial.
  InProgram change_for(const TuningTrial& trial) const;

  std::string recipe;
  Workload workload;
  /// The spec's baseline is the launch that the program makes.
  bool has_own_baseline = false;
  /// Those that the recipe replaces have a replacement, whose value depends on the trial.
  std::vector<InProgram::Argument> arguments;
};

/// Writes the spec and its source beside the captured ones. Throws InputError, with the place in the recipe,
/// if that does not fit the launch.
RecipeSpec write_recipe_spec(const Recipe& recipe, const Recording::KernelLaunch& launch,
                             const CapturedFiles& files, const std::string& device);

}  // namespace clgauge
