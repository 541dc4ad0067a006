#include "clgauge/expr/functions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "clgauge/expr/arithmetic.hpp"
#include "clgauge/expr/error.hpp"
#include "clgauge/expr/limits.hpp"
#include "clgauge/expr/operators.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge::expr {
namespace {

using Arguments = std::span<const Value>;

Value extreme(Arguments arguments, std::partial_ordering better) {
  const auto items = arguments.size() == 1 ? Arguments(arguments[0].items()) : arguments;
  if (items.empty())
    throw ExpressionError("an empty list has no min() or max()", "Give it at least one item.");
  const Value* best = items.data();
  for (const auto& item : items.subspan(1)) {
    if (order(item, *best) == better) best = &item;
  }
  return *best;
}

Value absolute(Arguments arguments) {
  const auto& number = arguments[0];
  if (!number.is_integer()) return Value(std::abs(number.real()));
  return operate(number.integer() < 0 ? Unary::minus : Unary::plus, number);
}

Value to_whole(const Value& number, double (*rounding)(double)) {
  return Value(number.is_integer() ? number.integer() : checked_integer(rounding(number.real())));
}

Value round_half_even(Arguments arguments) {
  const auto& number = arguments[0];
  const auto decimals = arguments.size() == 2 ? arguments[1].integer() : 0;
  if (decimals < 0)
    throw ExpressionError("round() takes no negative decimals", "Write round(x / 100) * 100.");
  if (arguments.size() == 1 || number.is_integer()) return to_whole(number, std::nearbyint);
  // Scaling by a power of ten would round twice.
  constexpr std::int64_t all_decimals = 330;
  const auto digits = fmt::format("{:.{}f}", number.real(), std::min(decimals, all_decimals));
  return Value(parse_number(digits).value_or(number.real()));
}

Value sum_of(Arguments arguments) {
  Value total;
  for (const auto& item : arguments[0].items()) total = operate(Binary::add, total, item);
  return total;
}

Value range_of(Arguments arguments) {
  const auto start = arguments.size() > 1 ? arguments[0].integer() : 0;
  const auto stop = arguments[arguments.size() > 1 ? 1 : 0].integer();
  const auto step = arguments.size() > 2 ? arguments[2].integer() : 1;
  if (step == 0)
    throw ExpressionError("the step of range() is zero", "Give a step that moves towards the end.");
  std::vector<Value> items;
  if (step > 0 ? start < stop : start > stop) {
    const auto distance =
        static_cast<std::uint64_t>(std::max(start, stop)) - static_cast<std::uint64_t>(std::min(start, stop));
    const auto count = (distance - 1) / magnitude(step) + 1;
    require_list_room(static_cast<double>(count));
    items.reserve(count);
    items.emplace_back(start);
    while (items.size() < count) items.emplace_back(items.back().integer() + step);
  }
  return Value(std::move(items));
}

Value square_root(Arguments arguments) {
  if (arguments[0].real() < 0) throw ExpressionError("sqrt() of a negative number", "Give it 0 or more.");
  return Value(std::sqrt(arguments[0].real()));
}

Value binary_logarithm(Arguments arguments) {
  if (arguments[0].real() <= 0) throw ExpressionError("log2() of zero or less", "Give it a positive number.");
  return Value(std::log2(arguments[0].real()));
}

constexpr auto builtins = std::to_array<Function>({
    {"abs", 1, 1, absolute},
    {"all", 1, 1, [](Arguments x) { return Value(std::ranges::all_of(x[0].items(), &Value::truth)); }, false},
    {"any", 1, 1, [](Arguments x) { return Value(std::ranges::any_of(x[0].items(), &Value::truth)); }, true},
    {"ceil", 1, 1, [](Arguments x) { return to_whole(x[0], std::ceil); }},
    {"float", 1, 1, [](Arguments x) { return Value(x[0].real()); }},
    {"floor", 1, 1, [](Arguments x) { return to_whole(x[0], std::floor); }},
    {"int", 1, 1, [](Arguments x) { return to_whole(x[0], std::trunc); }},
    {"len", 1, 1, [](Arguments x) { return Value(static_cast<std::int64_t>(x[0].items().size())); }},
    {"list", 1, 1, [](Arguments x) { return Value(x[0].items()); }},
    {"log2", 1, 1, binary_logarithm},
    {"max", 1, max_length, [](Arguments x) { return extreme(x, std::partial_ordering::greater); }},
    {"min", 1, max_length, [](Arguments x) { return extreme(x, std::partial_ordering::less); }},
    {"range", 1, 3, range_of},
    {"round", 1, 2, round_half_even},
    {"sqrt", 1, 1, square_root},
    {"sum", 1, 1, sum_of},
});

}  // namespace

const Function& find_function(std::string_view name, std::size_t argument_count) {
  std::vector<std::string> names;
  for (const auto& function : builtins) {
    names.emplace_back(function.name);
    if (function.name != name) continue;
    if (argument_count >= function.fewest_arguments && argument_count <= function.most_arguments)
      return function;
    throw ExpressionError(
        fmt::format("{}() is given {}", name, format_count(argument_count, "argument", "arguments")),
        argument_count < function.fewest_arguments
            ? fmt::format("Give it at least {}.", function.fewest_arguments)
            : fmt::format("Give it at most {}.", function.most_arguments));
  }
  throw ExpressionError(fmt::format("unknown function '{}'", excerpt(name)), suggest(name, names));
}

}  // namespace clgauge::expr
