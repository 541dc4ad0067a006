#pragma once

#include "clgauge/expr/value.hpp"

namespace clgauge::expr {

enum class Unary { plus, minus, invert, logical_not };

// clang-format off
enum class Binary {
  add, subtract, multiply, divide, floor_divide, modulo, power,
  shift_left, shift_right, bit_and, bit_or, bit_xor,
  equal, not_equal, less, less_equal, greater, greater_equal, in, not_in,
  index
};
// clang-format on

Value operate(Unary operation, const Value& operand);
Value operate(Binary operation, const Value& left, const Value& right);

}  // namespace clgauge::expr
