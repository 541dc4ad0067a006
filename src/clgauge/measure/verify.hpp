#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clgauge/measure/trial.hpp"

namespace clgauge {

/// A value passes if |value - expected| <= atol + rtol * |expected|. NaN never passes.
struct Tolerance {
  /// By default 1e-2 for half, 1e-4 for float and 1e-10 for double. Integers ignore it.
  std::optional<double> rtol{};
  /// By default `rtol` times the typical expected magnitude, which allows for cancellation; 0 for integers.
  std::optional<double> atol{};
};

/// Holds `actual` against `expected`. A message calls the elements `name`, and numbers them from `first`.
Check compare_elements(std::span<const std::byte> actual, std::span<const std::byte> expected,
                       ElementType type, const Tolerance& tolerance = {}, std::string_view name = "output",
                       std::size_t first = 0);

/// Checks that element i of `buffer` is `expected(i)`, for every i.
template <class T, std::invocable<std::size_t> Expected>
Verifier expect(Buffer<T> buffer, Expected expected, Tolerance tolerance = {}) {
  static_assert(element_type_of<T>().has_value(), "Structs cannot be compared for you: write a Verifier.");
  return [buffer = std::move(buffer), expected = std::move(expected), tolerance] {
    // In pieces, so that a buffer of gigabytes needs no host memory to match.
    std::vector<T> actual(std::min<std::size_t>(buffer.size(), (4U << 20U) / sizeof(T)));
    std::vector<T> wanted(actual.size());
    for (std::size_t first = 0; first < buffer.size(); first += actual.size()) {
      const auto count = std::min(actual.size(), buffer.size() - first);
      buffer.read({actual.data(), count}, first);
      for (std::size_t i = 0; i < count; ++i) wanted[i] = static_cast<T>(expected(first + i));
      auto check = compare_elements(std::as_bytes(std::span(actual.data(), count)),
                                    std::as_bytes(std::span(wanted.data(), count)), *element_type_of<T>(),
                                    tolerance, "output", first);
      if (!check.passed()) return check;
    }
    return Check{};
  };
}

/// Checks that `buffer` holds `values`.
template <class T>
Verifier expect(Buffer<T> buffer, std::vector<T> values, Tolerance tolerance = {}) {
  if (values.size() != buffer.size()) {
    throw InputError("expect() has " + std::to_string(values.size()) + " values for a buffer of " +
                     std::to_string(buffer.size()) + ". Give one for each element.");
  }
  return expect(
      std::move(buffer), [values = std::move(values)](std::size_t i) { return values[i]; }, tolerance);
}

}  // namespace clgauge
