#pragma once

#include <cstdint>

// The operations on numbers where Python and C++ differ. Each throws ExpressionError where Python raises,
// and where an integer would not fit 64 bits.

namespace clgauge::expr {

std::int64_t checked_add(std::int64_t left, std::int64_t right);
std::int64_t checked_subtract(std::int64_t left, std::int64_t right);
std::int64_t checked_multiply(std::int64_t left, std::int64_t right);
/// Drops the fraction.
std::int64_t checked_integer(double real);

double true_divide(std::int64_t left, std::int64_t right);
double true_divide(double left, double right);
std::int64_t floor_divide(std::int64_t left, std::int64_t right);
double floor_divide(double left, double right);
/// Has the sign of `right`.
std::int64_t modulo(std::int64_t left, std::int64_t right);
double modulo(double left, double right);
/// `exponent` is not negative.
std::int64_t power(std::int64_t base, std::int64_t exponent);
double power(double base, double exponent);

std::int64_t shift_left(std::int64_t bits, std::int64_t count);
std::int64_t shift_right(std::int64_t bits, std::int64_t count);

std::uint64_t magnitude(std::int64_t integer);

}  // namespace clgauge::expr
