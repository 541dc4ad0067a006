#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "clgauge/core/element_type.hpp"

namespace clgauge {

/// Bounds of random values. As in Python's `range`, an integer never equals `high`.
struct ValueRange {
  double low = 0;
  double high = 1;
};

/// Fills `bytes` with uniform values, the same on every machine for one seed.
/// Without a range, floating values lie in [0, 1] and integers in [0, 100).
void fill_random(std::span<std::byte> bytes, ScalarType scalar, std::uint64_t seed,
                 std::optional<ValueRange> range = {});

}  // namespace clgauge
