#pragma once

#include <cstdint>
#include <map>

// Figures over any number of commands, in bounded memory. Times are in nanoseconds.

namespace clgauge {

class DurationTally {
 public:
  /// A sample stands for `weight` durations.
  void add(std::uint64_t duration, std::uint64_t weight = 1);

  std::uint64_t count() const { return count_; }
  std::uint64_t total() const { return total_; }
  /// Within 0.2%.
  double median() const;
  /// 0 if there is no duration.
  double lower_quartile() const { return count_ == 0 ? 0 : at_rank(count_ / 4); }
  /// The interquartile range over the median; 0 for a few durations.
  double spread() const;

 private:
  double at_rank(std::uint64_t rank) const;

  /// How many there are of each duration, rounded to its 10 leading bits.
  std::map<std::uint64_t, std::uint64_t> counts_;
  std::uint64_t count_ = 0;
  std::uint64_t total_ = 0;
};

/// The time in which a device ran at least one command.
class BusyTally {
 public:
  void add(std::int64_t start, std::int64_t end);

  std::int64_t busy() const { return busy_; }
  /// Between the first start and the last end.
  std::int64_t idle() const { return spans_.empty() ? 0 : spans_.rbegin()->second - first_ - busy_; }

 private:
  /// The latest busy spans, from start to end. Queues report out of turn, so one may yet fill a gap.
  std::map<std::int64_t, std::int64_t> spans_;
  std::int64_t forgotten_until_ = INT64_MIN;
  std::int64_t first_ = INT64_MAX;
  std::int64_t busy_ = 0;
};

}  // namespace clgauge
