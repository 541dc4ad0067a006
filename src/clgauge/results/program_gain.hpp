#pragma once

#include <string>
#include <vector>

#include "clgauge/core/extent.hpp"
#include "clgauge/core/measurement.hpp"

namespace clgauge {

/// What `tune -- PROGRAM` came to.
struct ProgramGain {
  /// The medians of runs without the tunings, and with them.
  struct Times {
    Nanoseconds own{};
    Nanoseconds tuned{};
  };

  struct Launch {
    std::string kernel;
    Extent global;
    /// Of the time of all kernels.
    double share = 0;
    /// One launch in the program, and as a spec. 0 where unknown.
    Nanoseconds traced{};
    Nanoseconds replayed{};
    std::size_t candidates = 0;
    /// Of all its launches in one run. 0 unless the change was tried in the program.
    Times times{};
    std::string change{};
    /// Empty if the change is kept.
    std::string objection{};
    /// For a captured launch with no recipe.
    std::string recipe_to_edit{};
  };

  /// The hot ones, the most time first.
  std::vector<Launch> launches;
  /// The rest is for the changes that are kept, and 0 if there are none.
  std::size_t pairs = 0;
  Times kernels;
  /// Of the kernels' time without them over their time with them, among the pairs.
  double least_speed_up = 0;
  double most_speed_up = 0;
  bool is_beyond_noise = false;
  /// Its `own` is untraced.
  Times whole_run;
  std::vector<std::string> warnings;
};

}  // namespace clgauge
