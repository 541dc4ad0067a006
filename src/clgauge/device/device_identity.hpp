#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "clgauge/core/device_info.hpp"

namespace clgauge {

/// What decides whether a result from one device holds for another. Twin cards in two slots share it.
/// A file may lack any fact but the name. That fact is then empty or 0, and matches every value.
struct DeviceIdentity {
  std::string name{};
  std::string board_name{};
  std::uint64_t compute_units = 0;
  std::uint64_t memory_bytes = 0;
  std::string platform{};
  std::string driver{};

  /// "gfx1100 (AMD Radeon RX 7900 XTX)", or the name alone. It is also a selector.
  std::string full_name() const;
  /// The full name, with the compute units and memory if one of `others` is another board of that name.
  std::string label_among(const std::vector<DeviceIdentity>& others) const;
};

DeviceIdentity identity_of(const DeviceInfo& device);

/// Closest first.
enum class DeviceMatch { same, other_driver, other_board, other_name };

struct DeviceComparison {
  struct Difference {
    /// As in "number of compute units".
    std::string fact;
    std::string there;
    std::string here;
  };

  DeviceMatch match = DeviceMatch::same;
  std::vector<Difference> differences{};

  bool is_same() const { return match == DeviceMatch::same; }
  bool is_same_board() const { return match <= DeviceMatch::other_driver; }
  bool is_same_name() const { return match <= DeviceMatch::other_board; }
  /// "on another board (the board is W7800 there, and W7900 here)", or "with another driver (...)".
  /// Empty if they are the same.
  std::string phrase() const;
};

DeviceComparison compare_devices(const DeviceIdentity& there, const DeviceIdentity& here);

/// The first of `items` whose `device` matches best, or null if none has the name.
template <class Item>
const Item* closest_to(const DeviceIdentity& device, const std::vector<Item>& items) {
  const Item* closest = nullptr;
  auto best = DeviceMatch::other_name;
  for (const auto& item : items) {
    const auto match = compare_devices(item.device, device).match;
    if (match >= best) continue;
    best = match;
    closest = &item;
  }
  return closest;
}

}  // namespace clgauge
