#include "clgauge/trace/host/hot_launches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/trace/host/capture.hpp"
#include "clgauge/trace/host/quiet_run.hpp"

namespace clgauge {
namespace {

QuietRun run_to_success(const Launcher& launcher, const TraceOptions& options) {
  auto run = run_quietly(launcher, options);
  const auto& program = options.command.front();
  if (run.ending.failure) {
    throw InputError(printable(fmt::format("{}: {}. It must end with status 0, and gets no standard input.",
                                           program, *run.ending.failure)));
  }
  if (run.launches.empty()) {
    throw InputError(printable(fmt::format("{}: launched no kernel, so there is nothing to tune. {}", program,
                                           joined(run.summary.warnings, " "))));
  }
  return run;
}

std::vector<HotLaunch> hot_launches_in(const QuietRun& profile, const QuietRun& capture) {
  double all = 0;
  for (const auto& [key, launch] : profile.launches) all += static_cast<double>(launch.time);
  std::vector<HotLaunch> hot;
  for (const auto key : hot_launch_keys(profile.launches)) {
    const auto& traced = *find_launch(profile.launches, key);
    const auto* const captured = find_launch(capture.launches, key);
    auto& one = hot.emplace_back(HotLaunch{
        key,
        captured != nullptr ? *captured : traced,
        {traced.kernel, traced.shape.global, all > 0 ? static_cast<double>(traced.time) / all : 0}});
    one.row.traced = one.launch.own_median;
    const auto outcome = std::ranges::find(*capture.summary.captures, key, &TraceSummary::Captured::launch);
    if (outcome == capture.summary.captures->end()) {
      one.reject(
          "the program did not launch it again in a second run. If it keeps compiled kernels, turn that "
          "cache off");
    } else if (outcome->spec.empty()) {
      one.reject("it was not captured: " + outcome->reason);
    } else {
      one.files = {outcome->spec};
    }
  }
  return hot;
}

void require_launched(const Recipe& recipe, const QuietRun& profile) {
  std::vector<std::string> kernels;
  for (const auto& [key, launch] : profile.launches) {
    if (recipe.is_for(launch.kernel)) return;
    if (std::ranges::count(kernels, launch.kernel) == 0) kernels.push_back(launch.kernel);
  }
  const auto name = recipe.root().find("kernel")->one_or_more().front();
  name.fail(fmt::format("the program launched no kernel '{}'", name.text()), suggest(name.text(), kernels));
}

/// One name may stand for several kernels or sizes, so a recipe is only wrong if it fits none of them.
void give_recipe(const Recipe& recipe, CapturedProgram& program, const std::string& device) {
  std::vector<std::string> misfits;
  bool has_fitted = false;
  for (auto& hot : program.launches) {
    if (!hot.files || hot.recipe || !recipe.is_for(hot.launch.kernel)) continue;
    try {
      hot.recipe = write_recipe_spec(recipe, hot.launch, *hot.files,
                                     device.empty() ? hot.launch.identity.full_name() : device);
      has_fitted = true;
    } catch (const InputError& error) {
      misfits.emplace_back(error.what());
      program.warnings.push_back(fmt::format("a recipe does not fit {} at {}: {}", hot.launch.kernel,
                                             to_string(hot.launch.shape.global), error.what()));
    }
  }
  if (has_fitted || recipe.is_shipped()) return;
  if (!misfits.empty()) throw InputError(misfits.front());
  program.warnings.push_back(
      recipe.file() + " is not used: its kernel is not hot, was not captured, or has an earlier recipe.");
}

}  // namespace

CapturedProgram capture_hot_launches(const ProgramTuneOptions& options) {
  const auto recipes = load_recipes(options.recipes);
  const Launcher launcher(options.search.device, Seconds::max());
  show_progress("tracing the program");
  // With an empty list of tunings, launches have the keys that a capture gives them.
  const auto profile = run_to_success(
      launcher, {.command = options.command, .preload = options.preload, .tunings = std::vector<Tuning>()});
  for (const auto& recipe : recipes) {
    if (!recipe.is_shipped()) require_launched(recipe, profile);
  }
  show_progress("capturing its hot launches");
  const auto capture = run_to_success(launcher, {.command = options.command,
                                                 .capture = options.folder(),
                                                 .capture_limit = options.capture_limit,
                                                 .preload = options.preload,
                                                 .launches = hot_launch_keys(profile.launches)});
  CapturedProgram program{hot_launches_in(profile, capture), capture.summary.ending.elapsed,
                          profile.summary.warnings};
  for (const auto& recipe : recipes) give_recipe(recipe, program, options.search.device);
  for (auto& hot : program.launches) {
    if (hot.files && !hot.recipe) hot.row.recipe_to_edit = hot.files->recipe();
  }
  return program;
}

}  // namespace clgauge
