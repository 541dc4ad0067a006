#include "clgauge/expr/arithmetic.hpp"

#include <algorithm>
#include <cmath>

#include "clgauge/expr/error.hpp"

namespace clgauge::expr {
namespace {

[[noreturn]] void throw_overflow() {
  throw ExpressionError("the result does not fit a 64-bit integer", "Use smaller numbers, or floats.");
}

void require_divisor(bool is_nonzero) {
  if (!is_nonzero)
    throw ExpressionError("division by zero", "Rule out the zero, as in 'b != 0 and a % b == 0'.");
}

void require_shift_count(std::int64_t count) {
  if (count < 0) throw ExpressionError("a shift count is negative", "Shift the other way.");
}

}  // namespace

std::int64_t checked_add(std::int64_t left, std::int64_t right) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(left, right, &sum)) throw_overflow();
  return sum;
}

std::int64_t checked_subtract(std::int64_t left, std::int64_t right) {
  std::int64_t difference = 0;
  if (__builtin_sub_overflow(left, right, &difference)) throw_overflow();
  return difference;
}

std::int64_t checked_multiply(std::int64_t left, std::int64_t right) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(left, right, &product)) throw_overflow();
  return product;
}

std::int64_t checked_integer(double real) {
  if (std::isnan(real) || real < -0x1p63 || real >= 0x1p63) throw_overflow();
  return static_cast<std::int64_t>(real);
}

std::uint64_t magnitude(std::int64_t integer) {
  const auto bits = static_cast<std::uint64_t>(integer);
  return integer < 0 ? 0 - bits : bits;
}

double true_divide(std::int64_t left, std::int64_t right) {
  require_divisor(right != 0);
  const auto dividend = magnitude(left);
  const auto divisor = magnitude(right);
  if (dividend == 0 || std::max(dividend, divisor) <= (1ULL << 53U)) {
    return static_cast<double>(left) / static_cast<double>(right);
  }
  // Converting such operands would round twice. Long division to 55 bits, with a sticky last bit, rounds
  // once.
  auto quotient = dividend / divisor;
  auto remainder = dividend % divisor;
  int exponent = 0;
  for (; quotient < (1ULL << 54U); --exponent) {
    quotient = 2 * quotient + 2 * remainder / divisor;
    remainder = 2 * remainder % divisor;
  }
  const double result = std::ldexp(static_cast<double>(quotient | (remainder != 0 ? 1U : 0U)), exponent);
  return (left < 0) == (right < 0) ? result : -result;
}

double true_divide(double left, double right) {
  require_divisor(right != 0);
  return left / right;
}

std::int64_t floor_divide(std::int64_t left, std::int64_t right) {
  require_divisor(right != 0);
  if (right == -1) return checked_subtract(0, left);
  return left / right - (left % right != 0 && (left < 0) != (right < 0) ? 1 : 0);
}

double floor_divide(double left, double right) {
  require_divisor(right != 0);
  // floor(left / right) would make 1 // 0.1 ten, where the remainder says nine.
  const double remainder = std::fmod(left, right);
  const double quotient =
      (left - remainder) / right - (remainder != 0 && (remainder < 0) != (right < 0) ? 1 : 0);
  if (quotient == 0) return std::copysign(0.0, left / right);
  const double whole = std::floor(quotient);
  return quotient - whole > 0.5 ? whole + 1 : whole;
}

std::int64_t modulo(std::int64_t left, std::int64_t right) {
  require_divisor(right != 0);
  const auto remainder = right == -1 ? 0 : left % right;  // the lowest integer % -1 traps
  return remainder != 0 && (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

double modulo(double left, double right) {
  require_divisor(right != 0);
  const double remainder = std::fmod(left, right);
  if (remainder == 0) return std::copysign(0.0, right);
  return (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

std::int64_t power(std::int64_t base, std::int64_t exponent) {
  std::int64_t result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = checked_multiply(result, base);
    if (exponent > 1) base = checked_multiply(base, base);
  }
  return result;
}

double power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) return result;
  require_divisor(base != 0);
  if (std::isnan(result)) {
    throw ExpressionError("a fractional power of a negative number is not real", "Take abs() of the base.");
  }
  throw ExpressionError("the power does not fit a float", "Use smaller numbers.");
}

std::int64_t shift_left(std::int64_t bits, std::int64_t count) {
  require_shift_count(count);
  if (bits == 0) return 0;
  if (count > 63 || (bits << count) >> count != bits) throw_overflow();
  return bits << count;
}

std::int64_t shift_right(std::int64_t bits, std::int64_t count) {
  require_shift_count(count);
  return bits >> std::min<std::int64_t>(count, 63);
}

}  // namespace clgauge::expr
