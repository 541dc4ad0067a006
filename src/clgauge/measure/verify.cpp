#include "clgauge/measure/verify.hpp"

#include <fmt/format.h>

#include <cmath>

#include "clgauge/core/scalars.hpp"
#include "clgauge/stats/summary.hpp"

namespace clgauge {
namespace {

double default_rtol(ScalarType scalar) {
  return scalar == ScalarType::f16 ? 1e-2 : scalar == ScalarType::f32 ? 1e-4 : 1e-10;
}

/// The median over a spread of elements, so that one huge value cannot loosen the test for the rest.
template <class T>
double typical_magnitude(std::span<const std::byte> values) {
  const auto count = values.size() / sizeof(T);
  const auto stride = (count / 256) | 1U;
  std::vector<double> magnitudes;
  for (std::size_t i = 0; i < count; i += stride) {
    const auto value = static_cast<double>(load_scalar<T>(values, i));
    if (std::isfinite(value)) magnitudes.push_back(std::abs(value));
  }
  return magnitudes.empty() ? 0 : stats::median(std::move(magnitudes));
}

template <class T>
bool is_close(T actual, T expected, double rtol, double atol) {
  if constexpr (std::is_integral_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    const auto distance = static_cast<Unsigned>(static_cast<Unsigned>(std::max(actual, expected)) -
                                                static_cast<Unsigned>(std::min(actual, expected)));
    return static_cast<double>(distance) <= atol;
  } else {
    using Real = std::conditional_t<std::is_same_v<T, float>, float, double>;
    const auto got = static_cast<Real>(actual);
    const auto wanted = static_cast<Real>(expected);
    // An infinite expectation makes the excess NaN, so that only the same infinity passes.
    const auto excess = std::abs(got - wanted) - static_cast<Real>(rtol) * std::abs(wanted);
    return (got == wanted) | (excess <= static_cast<Real>(atol));
  }
}

/// How many values at the start are known to pass. Whole blocks without a branch, which the compiler
/// vectorises: a tuner spends more time here than in a fast kernel.
template <class T>
std::size_t count_passing_blocks(std::span<const std::byte> actual, std::span<const std::byte> expected,
                                 double rtol, double atol) {
  constexpr std::size_t block = 256;
  std::size_t done = 0;
  for (; done + block <= actual.size() / sizeof(T); done += block) {
    unsigned passed = 0;
    for (std::size_t i = 0; i < block; ++i) {
      passed +=
          is_close(load_scalar<T>(actual, done + i), load_scalar<T>(expected, done + i), rtol, atol) ? 1 : 0;
    }
    if (passed != block) break;
  }
  return done;
}

template <class T>
std::string show_scalar(T value) {
  if constexpr (std::is_same_v<T, Half>) {
    return fmt::format("{:.5g}", static_cast<double>(value));
  } else {
    return fmt::format("{}", +value);
  }
}

}  // namespace

Check compare_elements(std::span<const std::byte> actual, std::span<const std::byte> expected,
                       ElementType type, const Tolerance& tolerance, std::string_view name,
                       std::size_t first) {
  if (actual.size() != expected.size()) {
    return Check::wrong(fmt::format("{} has {} elements, and {} are expected", name,
                                    actual.size() / type.size(), expected.size() / type.size()));
  }
  return visit_scalar(type.scalar, [&]<class T>(T) {
    constexpr bool exact = std::is_integral_v<T>;
    const double rtol = exact ? 0 : tolerance.rtol.value_or(default_rtol(type.scalar));
    const double atol = tolerance.atol.value_or(exact ? 0 : rtol * typical_magnitude<T>(expected));
    const auto lanes = type.stored_lanes();
    const auto count = actual.size() / sizeof(T);
    std::size_t wrong = 0;
    std::size_t first_wrong = 0;
    for (auto i = count_passing_blocks<T>(actual, expected, rtol, atol); i < count; ++i) {
      if (is_close(load_scalar<T>(actual, i), load_scalar<T>(expected, i), rtol, atol)) continue;
      const bool is_filler_lane = i % lanes >= type.lanes;
      if (!is_filler_lane && wrong++ == 0) first_wrong = i;
    }
    if (wrong == 0) return Check{};
    return Check::wrong(
        fmt::format("{}[{}]{} is {}, not {} ({} of {} values differ{})", name, first + first_wrong / lanes,
                    lanes == 1 ? "" : fmt::format(".s{:x}", first_wrong % lanes),
                    show_scalar(load_scalar<T>(actual, first_wrong)),
                    show_scalar(load_scalar<T>(expected, first_wrong)), wrong, count / lanes * type.lanes,
                    exact ? "" : fmt::format("; rtol {:.2g}, atol {:.2g}", rtol, atol)));
  });
}

}  // namespace clgauge
