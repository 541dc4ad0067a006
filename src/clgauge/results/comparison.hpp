#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clgauge/results/criteria.hpp"

namespace clgauge {

/// In the order of a report.
enum class Verdict {
  slower,
  failed,
  inconclusive,
  removed,
  faster,
  fixed,
  added,
  still_failing,
  skipped,
  same
};

std::string to_string(Verdict verdict);

/// Whether it says how the figure changed, or that NEW broke the benchmark.
bool is_judgement(Verdict verdict);
std::vector<std::string> words_to_fail_on();

/// What was counted as one observation.
enum class Replicate { repetition, process, run, pair };

std::string to_string(Replicate replicate);
/// "5 processes"
std::string format_replicates(std::size_t count, Replicate replicate);

/// What a row of a trace counts, in place of the comparison's figure.
enum class Tally { none, calls, bytes };

std::string to_string(Tally tally);

struct ComparedSide {
  /// The geometric mean of the figure. Times are in ns.
  double value = 0;
  std::size_t count = 0;
  Replicate replicate = Replicate::repetition;
  Tally tally = Tally::none;
};

struct ChangeInterval {
  double low = 0;
  double high = 0;
};

struct ComparedRow {
  std::string name;
  Verdict verdict = Verdict::inconclusive;
  std::optional<ComparedSide> base{};
  std::optional<ComparedSide> next{};
  /// New over base, minus 1.
  std::optional<double> change{};
  /// Nothing where the change could not be tested.
  std::optional<ChangeInterval> interval{};
  double threshold = default_threshold;
  /// A failure's message, or what would settle the row.
  std::string note{};
  /// A side's output was not held against known values.
  bool unverified = false;
  /// Where NEW computes other values than BASE. Empty if it does not, or if that is not known.
  std::string differs{};
  /// Of an inconclusive row: the smallest change that would have had a verdict. Nothing if none would.
  std::optional<double> detectable{};
  /// Neither side says whether it checks its output, as with a plain Google Benchmark.
  bool verification_is_unknown = false;

  /// From what each side says, if anything.
  void mark_verification(std::optional<bool> of_base, std::optional<bool> of_next);
};

/// The first of the past runs at which a benchmark had a new level.
struct LevelShift {
  std::string name;
  std::string file;
  std::string date;
  std::string commit;
  double change = 0;
};

struct Comparison {
  /// Where each side came from, for people.
  std::string base_label;
  std::string next_label;
  Criteria criteria;
  /// The verdicts that make the exit status 1.
  std::set<Verdict> fail_on{Verdict::slower, Verdict::failed};
  std::vector<ComparedRow> rows{};
  std::vector<LevelShift> shifts{};
  std::vector<std::string> warnings{};
  /// The measuring was, whether now or in a saved run.
  bool interrupted = false;
  /// Whether rows with these marks make the exit status 1, whatever their verdicts.
  bool fail_on_unverified = false;
  bool fail_on_differs = false;
  /// The GPU that the figures are estimates for. Empty if they were measured.
  std::string estimated_for{};

  /// Takes a word of --fail-on. False if it is none of `words_to_fail_on()`.
  bool add_reason_to_fail(std::string_view word);
  std::vector<std::string> reasons_to_fail() const;

  /// Adds it once.
  void warn(std::string warning);
  /// Puts the rows in the order of a report, and warns of what only the whole shows.
  void finish();

  std::size_t count(Verdict verdict) const;
  /// Rows whose verdict is no judgement.
  std::size_t unjudged() const;
  bool fails_on(const ComparedRow& row) const;
  bool has_failing_row() const;
  /// No row fails, something was compared, and nothing was interrupted.
  bool passed() const;
  /// Whether any benchmark gave a figure on both sides, or newly failed or was fixed.
  bool compared_anything() const;
  /// The geometric mean over the rows that have a change.
  std::optional<double> mean_change() const;
};

}  // namespace clgauge
