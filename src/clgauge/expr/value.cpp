#include "clgauge/expr/value.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/core/settings.hpp"
#include "clgauge/expr/error.hpp"
#include "clgauge/expr/limits.hpp"

namespace clgauge::expr {
namespace {

// A double would round integers past 2**53, and Python compares them exactly.
long double exact_number(const Value& number) {
  return number.is_float() ? number.real() : static_cast<long double>(number.integer());
}

const char* type_name(const Value& value) {
  if (value.is_integer()) return value.is_bool() ? "bool" : "integer";
  if (value.is_float()) return "float";
  return value.is_string() ? "string" : "list";
}

}  // namespace

Value::Value(std::vector<Value> items) {
  std::size_t weight = items.size();
  std::size_t depth = 1;
  for (const auto& item : items) {
    if (!item.is_list()) continue;
    weight += item.list().weight;
    depth = std::max(depth, item.list().depth + 1);
  }
  require_list_room(static_cast<double>(weight));
  if (depth > max_nesting) {
    throw ExpressionError(fmt::format("lists nest more than {} deep", max_nesting), "Use flatter lists.");
  }
  content_ = std::make_shared<const List>(List{std::move(items), weight, depth});
}

double Value::real() const {
  if (const auto* held = std::get_if<double>(&content_)) return *held;
  if (!is_integer()) refuse_as("a number");
  return static_cast<double>(integer());
}

const std::string& Value::string() const {
  if (!is_string()) refuse_as("a string");
  return *std::get<std::shared_ptr<const std::string>>(content_);
}

const std::vector<Value>& Value::items() const {
  if (!is_list()) refuse_as("a list");
  return list().items;
}

bool Value::truth() const {
  if (is_integer()) return integer() != 0;
  if (is_float()) return real() != 0;
  return is_string() ? !string().empty() : !items().empty();
}

void Value::refuse_as(const char* wanted) const {
  const bool rounding_helps = is_float() && std::string_view(wanted) == "an integer";
  throw ExpressionError(
      fmt::format("{} stands where {} is needed", describe(*this), wanted),
      rounding_helps ? "Divide with // or convert with int()." : fmt::format("Give {}.", wanted));
}

bool equal(const Value& left, const Value& right) {
  if (left.is_number() && right.is_number()) return std::is_eq(order(left, right));
  if (left.is_string() && right.is_string()) return left.string() == right.string();
  return left.is_list() && right.is_list() && std::ranges::equal(left.items(), right.items(), equal);
}

std::partial_ordering order(const Value& left, const Value& right) {
  if (left.is_integer() && right.is_integer()) return left.integer() <=> right.integer();
  if (left.is_number() && right.is_number()) return exact_number(left) <=> exact_number(right);
  if (!left.is_list() || !right.is_list()) {
    throw ExpressionError(fmt::format("{} and {} have no order", describe(left), describe(right)),
                          "Compare two numbers or two lists, or use == or in.");
  }
  const auto [ours, theirs] = std::ranges::mismatch(left.items(), right.items(), equal);
  if (ours != left.items().end() && theirs != right.items().end()) return order(*ours, *theirs);
  return left.items().size() <=> right.items().size();
}

std::string to_string(const Value& value) {
  if (value.is_bool()) return value.truth() ? "True" : "False";
  if (value.is_integer()) return std::to_string(value.integer());
  if (value.is_float()) return clgauge::to_string(Setting(value.real()));
  if (value.is_string()) return '\'' + value.string() + '\'';
  std::string text;
  for (const auto& item : value.items()) text += (text.empty() ? "" : ", ") + to_string(item);
  return '[' + text + ']';
}

std::string describe(const Value& value) {
  constexpr std::size_t most_items_shown = 16;
  if (value.weight() > most_items_shown) return "a long list";
  return fmt::format("the {} {}", type_name(value), excerpt(to_string(value)));
}

void require_list_room(double items) {
  if (items <= static_cast<double>(max_list_items)) return;
  throw ExpressionError(fmt::format("a list is over the limit of {} items", max_list_items),
                        "Use a shorter range or a larger step.");
}

}  // namespace clgauge::expr
