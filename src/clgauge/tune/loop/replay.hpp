#pragma once

#include <string>
#include <vector>

#include "clgauge/tune/tune.hpp"

namespace clgauge {

struct Replay {
  Tuning tuning;
  /// The best time in the whole recording. Nothing if every trial failed.
  std::optional<Nanoseconds> optimum;
};

/// Searches the trials of a recording, with no device. A strategy learns a trial's result only by spending an
/// evaluation on it, and is kept `options.jobs` evaluations ahead of its results. `file` is for messages.
Replay replay(const Tuning& recording, const TuneOptions& options, const std::string& file);

/// Keeps the recordings and trials that have one of the values of each "NAME=A,B". Throws if none is left.
void narrow_recordings(std::vector<Tuning>& recordings, const std::vector<std::string>& assignments,
                       const std::string& file);

}  // namespace clgauge
