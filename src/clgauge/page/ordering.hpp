#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace clgauge::page {

/// A stable sort, ascending by one number or by a pair. All types share one std::sort, which keeps the build
/// short.
template <class Item, class KeyOf>
void sort_by(std::vector<Item>& items, const KeyOf& key_of) {
  std::vector<std::array<double, 3>> keys;
  keys.reserve(items.size());
  for (const auto& item : items) {
    const auto index = static_cast<double>(keys.size());
    if constexpr (const auto key = key_of(item); std::is_arithmetic_v<decltype(key)>) {
      keys.push_back({static_cast<double>(key), 0, index});
    } else {
      keys.push_back({static_cast<double>(key.first), static_cast<double>(key.second), index});
    }
  }
  for (auto& key : keys) {
    // 0 over 0 is in no order.
    for (auto& part : key) part = std::isnan(part) ? HUGE_VAL : part;
  }
  std::sort(keys.begin(), keys.end());
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const auto& key : keys) sorted.push_back(std::move(items[static_cast<std::size_t>(key.back())]));
  items = std::move(sorted);
}

}  // namespace clgauge::page
