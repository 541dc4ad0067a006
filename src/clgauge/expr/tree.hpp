#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clgauge/expr/functions.hpp"
#include "clgauge/expr/operators.hpp"

namespace clgauge::expr {

/// A run of operators of one precedence is one node, so a long sum does not make a deep tree.
struct Node {
  enum class Kind {
    literal,
    free_name,
    loop_name,
    unary,
    chain,        ///< operands, folded from the left
    comparison,   ///< operands, compared in pairs
    conjunction,  ///< operands
    disjunction,  ///< operands
    conditional,  ///< value, condition, other value
    list,
    call,
    comprehension,  ///< the item, then its clauses
    generator,      ///< the same
    for_clause,     ///< binds `name` to each item of its child
    if_clause,
  };
  struct Link {
    Binary operation;
    std::size_t offset;
  };

  Kind kind = Kind::literal;
  /// In the text, for messages.
  std::size_t offset = 0;
  std::vector<Node> children = {};
  /// The operators between the children of a chain or comparison.
  std::vector<Link> links = {};
  Value literal = {};
  Unary unary = Unary::plus;
  const Function* function = nullptr;
  std::string name = {};
  /// Where a name's value is: among the free names, or among the loop variables.
  std::size_t slot = 0;
};

/// Every name in the result is a `free_name` without a slot.
Node parse_tree(std::string_view text);

/// Adds its steps to `steps`. `text` is for messages.
Value evaluate_tree(const Node& root, std::string_view text, std::span<const Value> values,
                    std::uint64_t& steps);

}  // namespace clgauge::expr
