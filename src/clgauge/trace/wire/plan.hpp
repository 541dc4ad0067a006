#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "clgauge/trace/wire/identity_text.hpp"
#include "clgauge/trace/wire/records.hpp"

// What --apply asks the layer to change.

namespace clgauge::layer {

/// How an argument must be for a rebuilt kernel to be used, and what that kernel gets in its place.
struct ArgumentRule {
  enum class Kind { value, local_memory, memory, sampler };

  Kind kind = Kind::value;
  bool may_differ = false;
  Key likeness = 0;
  bool is_replaced = false;
  /// An integer's value, or the bytes of local memory.
  std::int64_t replacement = 0;
};

constexpr ArgumentRule::Kind rule_kind_of(ArgumentRecord::Kind kind) {
  if (kind == ArgumentRecord::Kind::value) return ArgumentRule::Kind::value;
  if (kind == ArgumentRecord::Kind::local_memory) return ArgumentRule::Kind::local_memory;
  return kind == ArgumentRecord::Kind::sampler ? ArgumentRule::Kind::sampler : ArgumentRule::Kind::memory;
}

struct PlannedChange {
  struct Geometry {
    Key launch = 0;
    /// A tuning that may not be used is sent too, so that another board's does not take its place.
    bool is_usable = false;
    Extent local{};
    /// Empty unless the kernel is to be built again, with the macros below.
    Extent global{};
  };

  bool rebuilds() const { return !geometry.global.empty(); }

  Geometry geometry;
  /// The one that it was tuned on.
  DeviceIdentity device{};
  /// "-DTILE=16 -DROWS=4"
  std::string macros{};
  std::vector<ArgumentRule> arguments{};
};

inline void append_change(std::string& plan, const PlannedChange& change) {
  const auto append = [&](const void* bytes, std::size_t size) {
    plan.append(reinterpret_cast<const char*>(&size), sizeof size);
    if (size > 0) plan.append(static_cast<const char*>(bytes), size);
  };
  const auto device = identity_as_text(change.device);
  append(&change.geometry, sizeof change.geometry);
  append(device.data(), device.size());
  append(change.macros.data(), change.macros.size());
  append(change.arguments.data(), change.arguments.size() * sizeof(ArgumentRule));
}

inline std::vector<PlannedChange> changes_in(std::string_view plan) {
  const auto take = [&] {
    std::size_t size = 0;
    plan.copy(reinterpret_cast<char*>(&size), sizeof size);
    const auto field = plan.substr(sizeof size, size);
    plan = plan.substr(sizeof size + size);
    return std::string(field);
  };
  std::vector<PlannedChange> changes;
  while (!plan.empty()) {
    auto& change = changes.emplace_back();
    take().copy(reinterpret_cast<char*>(&change.geometry), sizeof change.geometry);
    change.device = identity_from_text(take());
    change.macros = take();
    const auto rules = take();
    change.arguments.resize(rules.size() / sizeof(ArgumentRule));
    rules.copy(reinterpret_cast<char*>(change.arguments.data()), rules.size());
  }
  return changes;
}

}  // namespace clgauge::layer
