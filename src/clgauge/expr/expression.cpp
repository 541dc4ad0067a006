#include "clgauge/expr/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "clgauge/expr/error.hpp"
#include "clgauge/expr/limits.hpp"
#include "clgauge/expr/tree.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge::expr {
namespace {

/// Gives each name a slot. The parser cannot: a comprehension's item comes before the loops that it uses.
struct NameResolver {
  void resolve(Node& node) {
    if (node.kind == Node::Kind::free_name) return resolve_name(node);
    if (node.kind != Node::Kind::comprehension && node.kind != Node::Kind::generator) {
      for (auto& child : node.children) resolve(child);
      return;
    }
    const auto outer_loops = loop_names.size();
    for (auto& clause : std::span(node.children).subspan(1)) {
      resolve(clause);
      clause.slot = loop_names.size();
      if (clause.kind == Node::Kind::for_clause) loop_names.push_back(clause.name);
    }
    resolve(node.children[0]);
    loop_names.resize(outer_loops);
  }

  void resolve_name(Node& node) {
    if (const auto loop = std::find(loop_names.rbegin(), loop_names.rend(), node.name);
        loop != loop_names.rend()) {
      node.kind = Node::Kind::loop_name;
      node.slot = static_cast<std::size_t>(loop_names.rend() - loop - 1);
      return;
    }
    if (std::ranges::find(known, node.name) == known.end()) {
      throw ExpressionError(fmt::format("unknown name '{}'", excerpt(node.name)), remedy_for(node.name))
          .at(text, node.offset);
    }
    node.slot = static_cast<std::size_t>(std::ranges::find(used, node.name) - used.begin());
    if (node.slot == used.size()) used.push_back(node.name);
  }

  std::string remedy_for(const std::string& name) const {
    if (name == "true" || name == "false") return "Write True or False, as in Python.";
    auto visible = known;
    visible.insert(visible.end(), loop_names.begin(), loop_names.end());
    return visible.empty() ? "No names are defined here; use a number." : suggest(name, visible);
  }

  std::string_view text;
  const std::vector<std::string>& known;
  std::vector<std::string> used = {};
  std::vector<std::string> loop_names = {};
};

}  // namespace

Expression::Expression(std::string text, const std::vector<std::string>& known) : text_(std::move(text)) {
  if (text_.size() > max_length) {
    throw ExpressionError(fmt::format("the expression is over the limit of {} characters", max_length),
                          "Shorten it, for example with range() or a comprehension.");
  }
  auto root = parse_tree(text_);
  NameResolver resolver{text_, known};
  resolver.resolve(root);
  names_ = std::move(resolver.used);
  root_ = std::make_shared<const Node>(std::move(root));
}

Value Expression::evaluate(std::span<const Value> values) const {
  std::uint64_t steps = 0;
  return evaluate(values, steps);
}

Value Expression::evaluate(std::span<const Value> values, std::uint64_t& steps) const {
  if (values.size() != names_.size())
    throw std::invalid_argument("an expression needs one value for each name");
  return evaluate_tree(*root_, text_, values, steps);
}

}  // namespace clgauge::expr
