#include <fmt/format.h>

#include <array>

#include "clgauge/expr/error.hpp"
#include "clgauge/expr/lexer.hpp"
#include "clgauge/expr/limits.hpp"
#include "clgauge/expr/tree.hpp"

namespace clgauge::expr {
namespace {

struct Infix {
  std::string_view symbol;
  Binary operation;
  int level;
};

constexpr int comparison_level = 0;
constexpr int tightest_level = 6;
// clang-format off
constexpr auto infixes = std::to_array<Infix>({
    {"==", Binary::equal, 0}, {"!=", Binary::not_equal, 0}, {"<", Binary::less, 0}, {"<=", Binary::less_equal, 0},
    {">", Binary::greater, 0}, {">=", Binary::greater_equal, 0}, {"in", Binary::in, 0}, {"not", Binary::not_in, 0},
    {"|", Binary::bit_or, 1},
    {"^", Binary::bit_xor, 2},
    {"&", Binary::bit_and, 3},
    {"<<", Binary::shift_left, 4}, {">>", Binary::shift_right, 4},
    {"+", Binary::add, 5}, {"-", Binary::subtract, 5},
    {"*", Binary::multiply, 6}, {"/", Binary::divide, 6}, {"//", Binary::floor_divide, 6}, {"%", Binary::modulo, 6},
});
// clang-format on

/// Recursive descent, from the loosest binding to the tightest.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), tokens_(tokenise(text)) {}

  Node whole() {
    auto node = tuple_or_single("");
    if (peek().kind != Token::Kind::end) unexpected("Put an operator before it, or remove it.");
    return node;
  }

 private:
  using Kind = Node::Kind;

  Node conditional() {
    auto value = disjunction();
    if (!accept("if")) return value;
    auto node = parent_of(std::move(value), Kind::conditional);
    node.children.push_back(disjunction());
    expect("else");
    node.children.push_back(nested(&Parser::conditional));
    return node;
  }

  Node disjunction() { return joined("or", Kind::disjunction, &Parser::conjunction); }
  Node conjunction() { return joined("and", Kind::conjunction, &Parser::negation); }

  Node joined(std::string_view word, Kind kind, Node (Parser::*operand)()) {
    auto node = parent_of((this->*operand)(), kind);
    while (accept(word)) node.children.push_back((this->*operand)());
    return unwrapped(std::move(node));
  }

  Node negation() {
    return at("not") ? prefixed(Unary::logical_not, &Parser::negation) : chain(comparison_level);
  }

  Node chain(int level) {
    if (level > tightest_level) return signed_power();
    auto node = parent_of(chain(level + 1), level == comparison_level ? Kind::comparison : Kind::chain);
    while (const auto* infix = infix_of(level)) {
      node.links.push_back({infix->operation, take().offset});
      if (infix->operation == Binary::not_in) expect("in");
      node.children.push_back(chain(level + 1));
    }
    return unwrapped(std::move(node));
  }

  Node signed_power() {
    if (at("+")) return prefixed(Unary::plus, &Parser::signed_power);
    if (at("-")) return prefixed(Unary::minus, &Parser::signed_power);
    if (at("~")) return prefixed(Unary::invert, &Parser::signed_power);
    auto node = parent_of(atom(), Kind::chain);
    while (at("[")) {
      node.links.push_back({Binary::index, take().offset});
      node.children.push_back(nested(&Parser::conditional));
      expect("]");
    }
    if (at("**")) {
      node.links.push_back({Binary::power, take().offset});
      node.children.push_back(nested(&Parser::signed_power));
    }
    return unwrapped(std::move(node));
  }

  Node prefixed(Unary operation, Node (Parser::*operand)()) {
    Node node{.kind = Kind::unary, .offset = take().offset, .unary = operation};
    node.children.push_back(nested(operand));
    return node;
  }

  Node atom() {
    if (at("(")) return nested(&Parser::parenthesised);
    if (at("[")) return nested(&Parser::bracketed);
    if (peek().kind != Token::Kind::literal && peek().kind != Token::Kind::name)
      unexpected("Put a value there.");
    const auto& token = take();
    if (token.kind == Token::Kind::literal) return {.offset = token.offset, .literal = token.literal};
    if (!at("(")) return {.kind = Kind::free_name, .offset = token.offset, .name = std::string(token.text)};
    Node call{.kind = Kind::call, .offset = token.offset, .children = nested(&Parser::arguments).children};
    try {
      call.function = &find_function(token.text, call.children.size());
    } catch (const ExpressionError& error) {
      throw error.at(text_, token.offset);
    }
    return call;
  }

  Node parenthesised() {
    take();
    auto node = at(")") ? items(")") : tuple_or_single(")");
    expect(")");
    return node;
  }

  Node bracketed() { return enclosed("]", Kind::comprehension); }

  Node arguments() {
    auto node = enclosed(")", Kind::generator);
    return node.kind == Kind::generator ? parent_of(std::move(node), Kind::list) : node;
  }

  Node enclosed(std::string_view close, Kind kind_with_clauses) {
    take();
    auto node = items(close);
    if (is_single(node) && at("for")) {
      node.kind = kind_with_clauses;
      while (at("for") || at("if")) node.children.push_back(clause(node.children.size()));
    }
    expect(close);
    return node;
  }

  Node clause(std::size_t number) {
    check_depth(depth_ + number);
    Node node{.kind = Kind::if_clause, .offset = peek().offset};
    if (take().text == "for") {
      if (peek().kind != Token::Kind::name) unexpected("Put one name after 'for'.");
      node.kind = Kind::for_clause;
      node.name = take().text;
      expect("in");
    }
    node.children.push_back(disjunction());
    return node;
  }

  Node tuple_or_single(std::string_view close) {
    if (peek().kind == Token::Kind::end) unexpected("Put a value there.");
    auto node = items(close);
    return is_single(node) ? unwrapped(std::move(node)) : node;
  }

  Node items(std::string_view close) {
    Node node{.kind = Kind::list, .offset = peek().offset};
    while (!at(close)) {
      node.children.push_back(conditional());
      if (!accept(",")) break;
    }
    return node;
  }

  bool is_single(const Node& list) const {
    return list.children.size() == 1 && tokens_[next_ - 1].text != ",";
  }

  static Node parent_of(Node child, Kind kind) {
    Node node{.kind = kind, .offset = child.offset};
    node.children.push_back(std::move(child));
    return node;
  }
  static Node unwrapped(Node node) { return std::move(node.children.size() == 1 ? node.children[0] : node); }

  Node nested(Node (Parser::*rule)()) {
    check_depth(++depth_);
    auto node = (this->*rule)();
    --depth_;
    return node;
  }

  void check_depth(std::size_t depth) const {
    if (depth <= max_nesting) return;
    throw ExpressionError(fmt::format("nesting is over the limit of {} levels", max_nesting), "Flatten it.")
        .at(text_, peek().offset);
  }

  const Infix* infix_of(int level) const {
    for (const auto& infix : infixes) {
      if (infix.level == level && at(infix.symbol)) return &infix;
    }
    return nullptr;
  }

  const Token& peek() const { return tokens_[next_]; }
  const Token& take() { return tokens_[next_++]; }
  bool at(std::string_view symbol) const { return peek().text == symbol; }
  bool accept(std::string_view symbol) {
    if (!at(symbol)) return false;
    take();
    return true;
  }
  void expect(std::string_view symbol) {
    if (!accept(symbol)) unexpected(fmt::format("Put '{}' there.", symbol));
  }

  [[noreturn]] void unexpected(const std::string& remedy) const {
    const auto found = peek().kind == Token::Kind::end ? "end" : fmt::format("'{}'", excerpt(peek().text));
    throw ExpressionError("unexpected " + found, remedy).at(text_, peek().offset);
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

Node parse_tree(std::string_view text) { return Parser(text).whole(); }

}  // namespace clgauge::expr
