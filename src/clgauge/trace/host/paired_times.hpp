#pragma once

#include <vector>

#include "clgauge/results/program_gain.hpp"

namespace clgauge {

/// One figure from pairs of runs, without a change and with it.
class PairedTimes {
 public:
  static constexpr std::size_t fewest_pairs = 3;

  /// A pair in which either is 0 says nothing, and is left out.
  void add(Nanoseconds own, Nanoseconds tuned);
  std::size_t pairs() const { return own_.size(); }

  bool shows_gain() const;
  /// More pairs would hardly make it show one.
  bool rules_out_gain() const;

  // These need a pair.
  ProgramGain::Times medians() const;
  std::vector<double> speed_ups() const;

 private:
  std::vector<double> log_speed_ups() const;

  std::vector<double> own_;
  std::vector<double> tuned_;
};

}  // namespace clgauge
