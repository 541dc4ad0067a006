#include "clgauge/expr/operators.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/expr/arithmetic.hpp"
#include "clgauge/expr/error.hpp"

namespace clgauge::expr {
namespace {

Value concatenate(const Value& left, const Value& right) {
  auto items = left.items();
  items.insert(items.end(), right.items().begin(), right.items().end());
  return Value(std::move(items));
}

Value repeat(const Value& list, std::int64_t times) {
  if (list.items().empty()) return list;
  require_list_room(static_cast<double>(list.weight()) * static_cast<double>(times));
  std::vector<Value> items;
  for (; times > 0; --times) items.insert(items.end(), list.items().begin(), list.items().end());
  return Value(std::move(items));
}

Value item_at(const std::vector<Value>& items, std::int64_t index) {
  const auto length = std::ssize(items);
  if (index < -length || index >= length) {
    throw ExpressionError(fmt::format("index {} is outside a list of length {}", index, length),
                          "Count from 0, or back from -1.");
  }
  return items[static_cast<std::size_t>(index < 0 ? index + length : index)];
}

bool is_member(const Value& member, const Value& whole) {
  if (whole.is_string()) return whole.string().find(member.string()) != std::string::npos;
  return std::ranges::any_of(whole.items(), [&](const Value& item) { return equal(item, member); });
}

Value bitwise(Binary operation, const Value& left, const Value& right) {
  const auto a = left.integer();
  const auto b = right.integer();
  const auto bits = operation == Binary::bit_and ? a & b : operation == Binary::bit_or ? a | b : a ^ b;
  return left.is_bool() && right.is_bool() ? Value(bits != 0) : Value(bits);
}

}  // namespace

Value operate(Unary operation, const Value& operand) {
  if (operation == Unary::logical_not) return Value(!operand.truth());
  if (operation == Unary::invert) return Value(~operand.integer());
  const bool negate = operation == Unary::minus;
  if (!operand.is_integer()) return Value(negate ? -operand.real() : operand.real());
  return Value(negate ? checked_subtract(0, operand.integer()) : operand.integer());
}

Value operate(Binary operation, const Value& left, const Value& right) {
  const bool integers = left.is_integer() && right.is_integer();
  const auto numeric = [&](const auto& function) {
    return integers ? Value(function(left.integer(), right.integer()))
                    : Value(function(left.real(), right.real()));
  };
  switch (operation) {
    case Binary::add:
      if (integers) return Value(checked_add(left.integer(), right.integer()));
      return left.is_list() ? concatenate(left, right) : Value(left.real() + right.real());
    case Binary::subtract:
      return integers ? Value(checked_subtract(left.integer(), right.integer()))
                      : Value(left.real() - right.real());
    case Binary::multiply:
      if (integers) return Value(checked_multiply(left.integer(), right.integer()));
      if (left.is_list()) return repeat(left, right.integer());
      return right.is_list() ? repeat(right, left.integer()) : Value(left.real() * right.real());
    case Binary::divide:
      return numeric([](auto a, auto b) { return true_divide(a, b); });
    case Binary::floor_divide:
      return numeric([](auto a, auto b) { return floor_divide(a, b); });
    case Binary::modulo:
      return numeric([](auto a, auto b) { return modulo(a, b); });
    case Binary::power:
      if (integers && right.integer() >= 0) return Value(power(left.integer(), right.integer()));
      return Value(power(left.real(), right.real()));
    case Binary::shift_left:
      return Value(shift_left(left.integer(), right.integer()));
    case Binary::shift_right:
      return Value(shift_right(left.integer(), right.integer()));
    case Binary::bit_and:
    case Binary::bit_or:
    case Binary::bit_xor:
      return bitwise(operation, left, right);
    case Binary::equal:
      return Value(equal(left, right));
    case Binary::not_equal:
      return Value(!equal(left, right));
    case Binary::less:
      return Value(std::is_lt(order(left, right)));
    case Binary::less_equal:
      return Value(std::is_lteq(order(left, right)));
    case Binary::greater:
      return Value(std::is_gt(order(left, right)));
    case Binary::greater_equal:
      return Value(std::is_gteq(order(left, right)));
    case Binary::in:
      return Value(is_member(left, right));
    case Binary::not_in:
      return Value(!is_member(left, right));
    case Binary::index:
      break;
  }
  return item_at(left.items(), right.integer());
}

}  // namespace clgauge::expr
