#include <fmt/format.h>

#include "clgauge/expr/error.hpp"
#include "clgauge/expr/limits.hpp"
#include "clgauge/expr/tree.hpp"

namespace clgauge::expr {
namespace {

class Evaluator {
 public:
  explicit Evaluator(std::span<const Value> values) : values_(values) {}

  std::uint64_t steps() const { return steps_; }
  /// Of the operation that was begun last.
  std::size_t offset() const { return offset_; }

  Value value_of(const Node& node) {
    spend(1);
    switch (node.kind) {
      case Kind::free_name:
        return values_[node.slot];
      case Kind::loop_name:
        return loop_values_[node.slot];
      case Kind::unary:
        return unary(node);
      case Kind::chain:
        return chain(node);
      case Kind::comparison:
        return comparison(node);
      case Kind::conjunction:
      case Kind::disjunction:
        return first_with_truth(node, node.kind == Kind::disjunction);
      case Kind::conditional:
        return value_of(node.children[value_of(node.children[1]).truth() ? 0 : 2]);
      case Kind::list:
        return Value(children_of(node));
      case Kind::call:
        return call(node);
      case Kind::comprehension:
        return comprehension(node, std::nullopt);
      default:
        return node.literal;
    }
  }

 private:
  using Kind = Node::Kind;

  void spend(std::uint64_t steps) {
    steps_ += steps;
    if (steps_ > max_steps) throw_too_long();
  }

  [[noreturn]] static void throw_too_long() {
    throw ExpressionError(fmt::format("the work is over the limit of {} steps", max_steps),
                          "Use shorter ranges.");
  }

  Value unary(const Node& node) {
    const auto operand = value_of(node.children[0]);
    offset_ = node.offset;
    return operate(node.unary, operand);
  }

  Value binary(Node::Link link, const Value& left, const Value& right) {
    offset_ = link.offset;
    auto result = operate(link.operation, left, right);
    spend(link.operation == Binary::index ? 1 : 1 + left.weight() + right.weight() + result.weight());
    return result;
  }

  Value chain(const Node& node) {
    auto result = value_of(node.children[0]);
    for (std::size_t i = 0; i < node.links.size(); ++i) {
      result = binary(node.links[i], result, value_of(node.children[i + 1]));
    }
    return result;
  }

  Value comparison(const Node& node) {
    auto left = value_of(node.children[0]);
    for (std::size_t i = 0; i < node.links.size(); ++i) {
      auto right = value_of(node.children[i + 1]);
      if (!binary(node.links[i], left, right).truth()) return Value(false);
      left = std::move(right);
    }
    return Value(true);
  }

  Value first_with_truth(const Node& node, bool truth) {
    for (std::size_t i = 0; i + 1 < node.children.size(); ++i) {
      if (auto operand = value_of(node.children[i]); operand.truth() == truth) return operand;
    }
    return value_of(node.children.back());
  }

  std::vector<Value> children_of(const Node& node) {
    std::vector<Value> values;
    values.reserve(node.children.size());
    for (const auto& child : node.children) {
      values.push_back(child.kind == Kind::generator ? comprehension(child, node.function->settled_by)
                                                     : value_of(child));
    }
    offset_ = node.offset;
    return values;
  }

  Value call(const Node& node) {
    const auto arguments = children_of(node);
    for (const auto& argument : arguments) spend(argument.weight());
    auto result = node.function->call(arguments);
    spend(result.weight());
    return result;
  }

  Value comprehension(const Node& node, std::optional<bool> settled_by) {
    std::vector<Value> items;
    run_clauses(node, 1, settled_by, items);
    offset_ = node.offset;
    return Value(std::move(items));
  }

  /// False once an item has settled the result.
  bool run_clauses(const Node& node, std::size_t next, std::optional<bool> settled_by,
                   std::vector<Value>& items) {
    if (next == node.children.size()) {
      items.push_back(value_of(node.children[0]));
      offset_ = node.offset;
      require_list_room(static_cast<double>(items.size()));
      return settled_by != items.back().truth();
    }
    const auto& clause = node.children[next];
    const auto operand = value_of(clause.children[0]);
    if (clause.kind == Kind::if_clause)
      return !operand.truth() || run_clauses(node, next + 1, settled_by, items);
    if (loop_values_.size() <= clause.slot) loop_values_.resize(clause.slot + 1);
    offset_ = clause.children[0].offset;
    for (const auto& item : operand.items()) {
      spend(1);
      loop_values_[clause.slot] = item;
      if (!run_clauses(node, next + 1, settled_by, items)) return false;
    }
    return true;
  }

  std::span<const Value> values_;
  std::vector<Value> loop_values_;
  std::uint64_t steps_ = 0;
  std::size_t offset_ = 0;
};

}  // namespace

Value evaluate_tree(const Node& root, std::string_view text, std::span<const Value> values,
                    std::uint64_t& steps) {
  Evaluator evaluator(values);
  try {
    auto result = evaluator.value_of(root);
    steps += evaluator.steps();
    return result;
  } catch (const ExpressionError& error) {
    throw error.at(text, evaluator.offset());
  }
}

}  // namespace clgauge::expr
