#pragma once

#include <array>
#include <cstdint>

#include "clgauge/compare/verdicts.hpp"
#include "clgauge/core/measurement.hpp"

namespace clgauge {

/// The base's, then the new side's.
template <class T>
using BothSides = std::array<T, 2>;

/// Two versions of some benchmarks, which can be measured side by side.
class PairSource {
 public:
  struct Entry {
    std::string name;
    bool is_on_both_sides = false;
  };

  virtual ~PairSource() = default;

  virtual std::vector<Entry> entries() const = 0;
  /// What is measured from now on must not share a process with what was measured before.
  virtual void start_round() {}
  /// `first` is the side that goes first. A crash or a hang is an outcome. Throws Interrupted after Ctrl-C.
  virtual BothSides<SideOutcome> measure(std::size_t entry, std::size_t first) = 0;

  /// What it met that the user should know.
  std::vector<std::string> warnings;
};

struct PairingOptions {
  /// After the first round, no pair starts past it. By default it grows with the number of benchmarks, and
  /// always leaves slow ones enough pairs for a verdict.
  std::optional<Seconds> budget{};
  std::uint64_t seed = 0;
};

inline constexpr Seconds default_budget_per_benchmark{6};

/// Adds a row for each entry: measures one pair a round, until the row is decided or the budget ends.
/// After Ctrl-C, the rows hold what is known so far.
void run_pairs(PairSource& source, const PairingOptions& options, Comparison& comparison);

}  // namespace clgauge
