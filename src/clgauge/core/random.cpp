#include "clgauge/core/random.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "clgauge/core/error.hpp"
#include "clgauge/core/generator.hpp"
#include "clgauge/core/scalars.hpp"

namespace clgauge {
namespace {

template <class T>
void fill_random_integers(std::span<std::byte> bytes, Generator& generator, ValueRange range) {
  const double low = std::ceil(range.low);
  const double high = std::ceil(range.high);
  const double limit = std::ldexp(1.0, std::numeric_limits<T>::digits);
  const bool fits = low < high && low >= static_cast<double>(std::numeric_limits<T>::min()) && high <= limit;
  if (!fits) {
    throw InputError(fmt::format("the range [{}, {}) is empty, or does not fit the buffer's type; change it",
                                 range.low, range.high));
  }
  const bool every_value = high - low >= 0x1p64;
  const auto count = every_value ? 0 : static_cast<std::uint64_t>(high - low);
  const auto first = low < 0 ? 0 - static_cast<std::uint64_t>(-low) : static_cast<std::uint64_t>(low);
  for (std::size_t i = 0; i < bytes.size() / sizeof(T); ++i) {
    store_scalar(bytes, i, static_cast<T>(first + (every_value ? generator() : generator.below(count))));
  }
}

}  // namespace

void fill_random(std::span<std::byte> bytes, ScalarType scalar, std::uint64_t seed,
                 std::optional<ValueRange> range) {
  Generator generator(seed);
  visit_scalar(scalar, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      fill_random_integers<T>(bytes, generator, range.value_or(ValueRange{0, 100}));
    } else {
      const auto [low, high] = range.value_or(ValueRange{});
      for (std::size_t i = 0; i < bytes.size() / sizeof(T); ++i) {
        store_scalar(bytes, i, static_cast<T>(low + (high - low) * generator.fraction()));
      }
    }
  });
}

}  // namespace clgauge
