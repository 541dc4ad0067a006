#include "clgauge/core/scalars.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clgauge {
namespace {

constexpr int half_fraction_bits = 10;
constexpr int half_min_exponent = -14;
constexpr unsigned half_sign = 0x8000;
constexpr unsigned half_infinity = 0x7C00;
constexpr unsigned half_nan = 0x7E00;

unsigned half_magnitude_bits(double magnitude) {
  if (std::isnan(magnitude)) return half_nan;
  if (magnitude >= 65520) return half_infinity;
  const int exponent = std::max(std::ilogb(magnitude), half_min_exponent);
  // The leading one, and any carry from rounding, spill into the exponent field.
  const auto significand = std::nearbyint(std::ldexp(magnitude, half_fraction_bits - exponent));
  return (static_cast<unsigned>(exponent - half_min_exponent) << half_fraction_bits) +
         static_cast<unsigned>(significand);
}

double half_magnitude(unsigned bits) {
  if (bits > half_infinity) return std::numeric_limits<double>::quiet_NaN();
  if (bits == half_infinity) return std::numeric_limits<double>::infinity();
  const auto steps = std::max(bits >> half_fraction_bits, 1U) - 1;
  return std::ldexp(bits - (steps << half_fraction_bits),
                    static_cast<int>(steps) + half_min_exponent - half_fraction_bits);
}

}  // namespace

Half::Half(double value)
    : bits_(static_cast<std::uint16_t>((std::signbit(value) ? half_sign : 0) |
                                       half_magnitude_bits(std::abs(value)))) {}

Half::operator double() const {
  const double magnitude = half_magnitude(bits_ & ~half_sign);
  return (bits_ & half_sign) != 0 ? -magnitude : magnitude;
}

}  // namespace clgauge
