#pragma once

#include "clgauge/results/tuning.hpp"

namespace clgauge {

/// The trial of a captured launch's tuning that a program may be given.
struct UsableWinner {
  /// Null if there is an objection.
  const TuningTrial* trial = nullptr;
  std::string objection{};
};

bool gave_other_output(const TuningTrial& trial);

/// Without a recipe, only the local size was searched, and one wrong result shows that it matters.
UsableWinner usable_winner(const Tuning& tuning, bool has_recipe, bool allows_past_limit);

}  // namespace clgauge
