#include "clgauge/trace/host/usable_winner.hpp"

#include <algorithm>

namespace clgauge {
namespace {

std::string doubt_of_output(const Tuning& tuning, bool has_recipe) {
  if (!tuning.best || !tuning.best->measurement.ok() ||
      (has_recipe && tuning.baseline_is_given && tuning.baseline && gave_other_output(*tuning.baseline)))
    return "tuning did not reproduce the captured output";
  if (!has_recipe && std::ranges::any_of(tuning.trials, gave_other_output))
    return "in tuning, some local sizes did not reproduce the captured output";
  if (tuning.standard != Standard::expected_files || !tuning.best->measurement.verified)
    return "the captured launch changed no memory, so tuning had no output to reproduce";
  return {};
}

bool beats_the_baseline(const TuningTrial& trial, const Tuning& tuning) {
  // The race tests only the winner against the others.
  constexpr double clear_ratio = 1.02;
  const auto& own = tuning.baseline;
  return !tuning.baseline_is_given || !own || !own->measurement.ok() ||
         trial.vs_best * clear_ratio < own->vs_best;
}

}  // namespace

bool gave_other_output(const TuningTrial& trial) {
  return trial.measurement.status == Status::wrong_result ||
         trial.measurement.status == Status::out_of_bounds;
}

UsableWinner usable_winner(const Tuning& tuning, bool has_recipe, bool allows_past_limit) {
  if (auto doubt = doubt_of_output(tuning, has_recipe); !doubt.empty())
    return {.objection = std::move(doubt)};
  if (tuning.baseline_is_given && tuning.no_gain) {
    return {.objection = has_recipe
                             ? "no configuration that was tried is clearly faster than the program's own"
                             : "its own local size is the fastest that was tried, or tied with it"};
  }
  if (!tuning.best->past_stated_limit || allows_past_limit) return {&*tuning.best};
  if (const auto& within = tuning.best_within_limit; within && beats_the_baseline(*within, tuning))
    return {&*within};
  return {.objection =
              "only a local size past the driver's stated limit is faster. To use it, add --past-limit"};
}

}  // namespace clgauge
