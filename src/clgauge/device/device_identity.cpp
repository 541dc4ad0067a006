#include "clgauge/device/device_identity.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

/// The stated memory is what the firmware, the kernel and ECC leave, so it moves between boots and drivers.
constexpr double memory_ratio_of_another_board = 1.1;

bool is_other_memory(std::uint64_t left, std::uint64_t right) {
  const auto [less, more] = std::minmax(left, right);
  return less > 0 && static_cast<double>(more) > memory_ratio_of_another_board * static_cast<double>(less);
}

template <class Fact>
bool are_known_to_differ(const Fact& left, const Fact& right) {
  return left != Fact{} && right != Fact{} && left != right;
}

}  // namespace

std::string DeviceIdentity::full_name() const {
  return board_name.empty() || board_name == name ? name : fmt::format("{} ({})", name, board_name);
}

std::string DeviceIdentity::label_among(const std::vector<DeviceIdentity>& others) const {
  const bool is_ambiguous = std::ranges::any_of(others, [&](const DeviceIdentity& other) {
    return other.full_name() == full_name() && !compare_devices(other, *this).is_same_board();
  });
  if (!is_ambiguous) return full_name();
  return fmt::format("{}, {}, {}", full_name(), format_count(compute_units, "compute unit"),
                     format_bytes(memory_bytes));
}

DeviceIdentity identity_of(const DeviceInfo& device) {
  return {.name = device.name,
          .board_name = device.board_name,
          .compute_units = device.compute_units,
          .memory_bytes = device.global_memory_bytes,
          .platform = device.platform,
          .driver = device.driver};
}

std::string DeviceComparison::phrase() const {
  if (is_same()) return {};
  std::string facts;
  for (const auto& [fact, there, here] : differences)
    facts += fmt::format("{}the {} is {} there, and {} here", facts.empty() ? "" : "; ", fact, there, here);
  const auto* const where = is_same_board()  ? "with another driver"
                            : is_same_name() ? "on another board"
                                             : "on another device";
  return printable(fmt::format("{} ({})", where, facts));
}

DeviceComparison compare_devices(const DeviceIdentity& there, const DeviceIdentity& here) {
  using enum DeviceMatch;
  DeviceComparison result;
  const auto add = [&](DeviceMatch match, const char* fact, std::string theirs, std::string ours) {
    result.match = std::max(result.match, match);
    result.differences.push_back({fact, std::move(theirs), std::move(ours)});
  };
  if (there.name != here.name) {
    add(other_name, "device", there.full_name(), here.full_name());
  } else {
    if (are_known_to_differ(there.board_name, here.board_name))
      add(other_board, "board", there.board_name, here.board_name);
    if (are_known_to_differ(there.compute_units, here.compute_units)) {
      add(other_board, "number of compute units", std::to_string(there.compute_units),
          std::to_string(here.compute_units));
    }
    if (is_other_memory(there.memory_bytes, here.memory_bytes))
      add(other_board, "device's memory", format_bytes(there.memory_bytes), format_bytes(here.memory_bytes));
  }
  if (are_known_to_differ(there.platform, here.platform))
    add(other_driver, "platform", there.platform, here.platform);
  if (are_known_to_differ(there.driver, here.driver)) add(other_driver, "driver", there.driver, here.driver);
  return result;
}

}  // namespace clgauge
