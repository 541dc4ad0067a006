#pragma once

#include <string_view>
#include <unordered_map>

#include "clgauge/compare/run_set.hpp"
#include "clgauge/compare/verdicts.hpp"
#include "clgauge/stats/estimate.hpp"

namespace clgauge {

/// From this many runs on, their spread is the noise. It includes what changes between runs, such as the
/// load on the machine, which the processes of one run share.
inline constexpr std::size_t runs_for_a_spread = 3;

/// What a set of runs says about one benchmark.
struct Evidence {
  struct RunLevel {
    const RecordedRun* run;
    double log_value;
  };

  SideOutcome outcome{};
  /// The rest is for a positive figure. This is of its logarithm.
  stats::Estimate level{};
  std::size_t count = 1;
  Replicate replicate = Replicate::repetition;
  /// Oldest first.
  std::vector<RunLevel> runs{};
  /// The latest run's logarithm, where it alone has left the level.
  std::optional<double> lone_latest{};

  std::vector<double> run_logs() const;
};

/// A set's benchmarks by name. The set must outlive it.
class RunIndex {
 public:
  RunIndex(const RunSet& set, std::string figure);

  /// In the order of their first appearance.
  const std::vector<std::string_view>& names() const { return names_; }
  bool contains(std::string_view name) const { return occurrences_.contains(name); }
  /// Whether a later run of the same suite has already done without it.
  bool was_dropped(std::string_view name) const;

  /// A failure in any new run counts; of the base, only a failure in the latest.
  /// With `none`, only the runs that measured it count.
  enum class Failures { any, latest, none };
  Evidence evidence(std::string_view name, Failures failures) const;

 private:
  struct Occurrence {
    const RecordedRun* run;
    const RecordedBenchmark* benchmark;
  };

  static void estimate_level(Evidence& evidence, const std::vector<const RecordedBenchmark*>& measured);

  std::string figure_;
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, std::vector<Occurrence>> occurrences_;
  std::set<const RecordedRun*> superseded_;
};

}  // namespace clgauge
