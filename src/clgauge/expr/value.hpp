#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace clgauge::expr {

/// A bool, int, float, string or list, as in Python. Immutable and cheap to copy.
/// Asking for a type that it does not have throws ExpressionError.
class Value {
 public:
  Value() = default;
  explicit Value(bool truth) : content_(truth) {}
  explicit Value(std::int64_t integer) : content_(integer) {}
  explicit Value(double real) : content_(real) {}
  explicit Value(std::string text) : content_(std::make_shared<const std::string>(std::move(text))) {}
  explicit Value(const char* text) : Value(std::string(text)) {}
  /// Throws past the limits on items and nesting.
  explicit Value(std::vector<Value> items);

  bool is_bool() const { return std::holds_alternative<bool>(content_); }
  /// As in Python, a bool is an integer.
  bool is_integer() const { return std::holds_alternative<std::int64_t>(content_) || is_bool(); }
  bool is_float() const { return std::holds_alternative<double>(content_); }
  bool is_number() const { return is_integer() || is_float(); }
  bool is_string() const { return std::holds_alternative<std::shared_ptr<const std::string>>(content_); }
  bool is_list() const { return std::holds_alternative<std::shared_ptr<const List>>(content_); }

  std::int64_t integer() const {
    if (const auto* held = std::get_if<std::int64_t>(&content_)) return *held;
    if (const auto* held = std::get_if<bool>(&content_)) return *held ? 1 : 0;
    refuse_as("an integer");
  }
  /// Any number, as a float.
  double real() const;
  const std::string& string() const;
  const std::vector<Value>& items() const;
  bool truth() const;

  /// The items of a list and of the lists in it: a bound on the work of one operation on it.
  std::size_t weight() const { return is_list() ? list().weight : 0; }

 private:
  struct List {
    std::vector<Value> items;
    std::size_t weight;
    std::size_t depth;
  };

  const List& list() const { return *std::get<std::shared_ptr<const List>>(content_); }
  [[noreturn]] void refuse_as(const char* wanted) const;

  std::variant<std::int64_t, bool, double, std::shared_ptr<const std::string>, std::shared_ptr<const List>>
      content_;
};

/// Python's ==, so 1 equals 1.0 and True.
bool equal(const Value& left, const Value& right);
/// Of two numbers or two lists.
std::partial_ordering order(const Value& left, const Value& right);

/// As an expression would write it.
std::string to_string(const Value& value);
/// "the float 2.5"
std::string describe(const Value& value);

/// Throws if a list may not have that many items. Call it before making the list.
void require_list_room(double items);

}  // namespace clgauge::expr
