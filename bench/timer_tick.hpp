#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace clgauge::bench {

/// The step of the timer that gave these durations, all of them positive and in ns.
inline double common_tick(std::vector<std::int64_t> durations) {
  std::int64_t divisor = 0;
  for (const auto duration : durations) divisor = std::gcd(divisor, duration);
  if (divisor > 1) return static_cast<double>(divisor);

  // A tick such as 83 1/3 ns has been rounded: the durations then lie in clusters, whole ticks apart.
  constexpr std::int64_t rounding = 2;
  std::ranges::sort(durations);
  std::vector<std::int64_t> gaps;
  auto cluster = durations.front();
  for (const auto duration : durations) {
    if (duration - cluster > rounding) gaps.push_back(duration - std::exchange(cluster, duration));
  }
  if (gaps.size() < 3) return 1;
  std::ranges::sort(gaps);
  const auto least = gaps[gaps.size() / 20];
  // With a fine timer, gaps of every length are about as common as the least.
  const auto count_from = [&](std::int64_t low, std::int64_t high) {
    return std::ranges::upper_bound(gaps, high) - std::ranges::lower_bound(gaps, low);
  };
  const auto single = count_from(0, least + 2 * rounding);
  if (least < 4 * rounding || 4 * count_from(least + 2 * rounding + 1, 2 * least - 2 * rounding) > single)
    return 1;
  return static_cast<double>(gaps[static_cast<std::size_t>(single / 2)]);
}

}  // namespace clgauge::bench
