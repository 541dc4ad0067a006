#pragma once

#include <array>
#include <optional>
#include <string>

#include "clgauge/results/counts.hpp"

namespace clgauge {

/// What `check` finds.
struct KernelFault {
  enum class Kind { out_of_bounds, data_race, uninitialized_value, divergent_barrier, invalid_operation };

  Kind kind = Kind::out_of_bounds;
  FileLine line;
  /// The other access of a race, or where an uninitialized value is used.
  std::optional<FileLine> other_line;
  /// Of the first time that it was seen.
  std::string message;

  bool is_same_as(const KernelFault& other) const {
    if (kind != other.kind) return false;
    if (kind != Kind::data_race) return line == other.line;
    return (line == other.line && other_line == other.other_line) ||
           (line == other.other_line && other_line == other.line);
  }
};

inline std::string to_string(KernelFault::Kind kind) {
  constexpr std::array names{"out_of_bounds", "data_race", "uninitialized_value", "divergent_barrier",
                             "invalid_operation"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace clgauge
