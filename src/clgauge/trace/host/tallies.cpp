#include "clgauge/trace/host/tallies.hpp"

#include <algorithm>
#include <bit>

namespace clgauge {

void DurationTally::add(std::uint64_t duration, std::uint64_t weight) {
  const auto step = std::max<std::uint64_t>(std::bit_floor(duration) >> 9U, 1);
  counts_[duration / step * step] += weight;
  count_ += weight;
  total_ += duration * weight;
}

double DurationTally::at_rank(std::uint64_t rank) const {
  auto entry = counts_.begin();
  for (; rank >= entry->second; ++entry) rank -= entry->second;
  return static_cast<double>(entry->first);
}

double DurationTally::median() const {
  if (count_ <= 2) return count_ == 0 ? 0 : static_cast<double>(total_) / static_cast<double>(count_);
  return (at_rank((count_ - 1) / 2) + at_rank(count_ / 2)) / 2;
}

double DurationTally::spread() const {
  if (count_ < 4 || median() == 0) return 0;
  // Durations are rounded, so quartiles that are equal may be one step apart.
  constexpr double rounding = 0.002;
  return std::max((at_rank(3 * count_ / 4) - at_rank(count_ / 4)) / median(), rounding);
}

void BusyTally::add(std::int64_t start, std::int64_t end) {
  constexpr std::size_t max_spans = 65'536;
  start = std::max(start, forgotten_until_);
  if (end < start) return;
  first_ = std::min(first_, start);
  auto other = spans_.upper_bound(start);
  if (other != spans_.begin() && std::prev(other)->second >= start) --other;
  for (; other != spans_.end() && other->first <= end; other = spans_.erase(other)) {
    start = std::min(start, other->first);
    end = std::max(end, other->second);
    busy_ -= other->second - other->first;
  }
  spans_.emplace_hint(other, start, end);
  busy_ += end - start;
  if (spans_.size() > max_spans) forgotten_until_ = spans_.extract(spans_.begin()).mapped();
}

}  // namespace clgauge
