#include "clgauge/expr/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "clgauge/expr/error.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge::expr {
namespace {

constexpr auto keywords = std::to_array<std::string_view>({"and", "or", "not", "if", "else", "for", "in"});
constexpr auto two_letter_symbols =
    std::to_array<std::string_view>({"**", "//", "<<", ">>", "<=", ">=", "==", "!="});
constexpr std::string_view one_letter_symbols = "+-*/%&|^~<>()[],";

constexpr auto foreign_symbols = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"&&", "Write 'a and b', as in Python."},
    {"||", "Write 'a or b', as in Python."},
    {"!", "Write 'not a', as in Python."},
    {"?", "Write 'a if condition else b', as in Python."},
    {"=", "Write '==' to compare."},
    {":", "There are no slices; use a comprehension."},
    {".", "Call functions by their bare names, as in 'ceil(x)'."},
});

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

bool is_keyword(std::string_view word) { return std::ranges::find(keywords, word) != keywords.end(); }

int base_of(std::string_view number) {
  const auto prefix = lower_case(number.substr(0, 2));
  return prefix == "0x" ? 16 : prefix == "0o" ? 8 : prefix == "0b" ? 2 : 10;
}

// Takes trailing letters too, so that 1.0f is one bad number.
std::string_view number_at(std::string_view rest) {
  std::size_t length = 1;
  for (; length < rest.size(); ++length) {
    const bool after_exponent = base_of(rest) == 10 && (rest[length - 1] == 'e' || rest[length - 1] == 'E');
    const char letter = rest[length];
    const bool is_exponent_sign = after_exponent && (letter == '+' || letter == '-');
    if (!is_word_letter(letter) && letter != '.' && !is_exponent_sign) break;
  }
  return rest.substr(0, length);
}

Value number_value(std::string_view number) {
  const auto malformed = [&] {
    return ExpressionError(fmt::format("'{}' is not a number in range", excerpt(number)),
                           "Write it like 1024, 1_024, 0x400, 0.5 or 1e6, with no suffix or leading zero.");
  };
  const int base = base_of(number);
  std::string digits(number.substr(base == 10 ? 0 : 2));
  for (auto at = digits.find('_'); at != std::string::npos; at = digits.find('_', at)) {
    digits.erase(at, 1);
    const bool parts_digits = base != 10 || (is_digit(digits[at - 1]) && is_digit(digits[at]));
    if (!parts_digits || at == digits.size() || digits[at] == '_') throw malformed();
  }
  if (base == 10 && digits.find_first_of(".eE") != std::string::npos) {
    if (const auto real = parse_number(digits)) return Value(*real);
    throw malformed();
  }
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), integer, base);
  if (error == std::errc::result_out_of_range) {
    throw ExpressionError("the number does not fit a 64-bit integer", "Write it as a float.");
  }
  const bool looks_octal = base == 10 && digits.starts_with('0') && integer != 0;
  if (error != std::errc() || end != digits.data() + digits.size() || looks_octal) throw malformed();
  return Value(integer);
}

Token string_token(std::string_view rest, std::size_t offset) {
  const auto close = rest.find(rest[0], 1);
  if (close == std::string_view::npos)
    throw ExpressionError("a string is not closed", "Add its closing quote.");
  const auto content = rest.substr(1, close - 1);
  if (content.find('\\') != std::string_view::npos) {
    throw ExpressionError("a string has a backslash", "There are no escapes; use the other kind of quote.");
  }
  return {Token::Kind::literal, rest.substr(0, close + 1), offset, Value(std::string(content))};
}

Token symbol_token(std::string_view rest, std::size_t offset) {
  for (const auto symbol : two_letter_symbols) {
    if (rest.starts_with(symbol)) return {Token::Kind::symbol, symbol, offset};
  }
  for (const auto& [symbol, remedy] : foreign_symbols) {
    if (rest.starts_with(symbol))
      throw ExpressionError(fmt::format("unexpected '{}'", symbol), std::string(remedy));
  }
  if (one_letter_symbols.find(rest[0]) == std::string_view::npos) {
    throw ExpressionError("unexpected character", "Use Python's operators, and ASCII outside strings.");
  }
  return {Token::Kind::symbol, rest.substr(0, 1), offset};
}

Token token_at(std::string_view rest, std::size_t offset) {
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    const auto number = number_at(rest);
    return {Token::Kind::literal, number, offset, number_value(number)};
  }
  if (rest[0] == '\'' || rest[0] == '"') return string_token(rest, offset);
  const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_word_letter));
  if (word.empty()) return symbol_token(rest, offset);
  if (word == "True" || word == "False") return {Token::Kind::literal, word, offset, Value(word == "True")};
  return {is_keyword(word) ? Token::Kind::symbol : Token::Kind::name, word, offset};
}

}  // namespace

std::vector<Token> tokenise(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  std::vector<Token> tokens;
  for (auto offset = text.find_first_not_of(blanks); offset != std::string_view::npos;) {
    try {
      tokens.push_back(token_at(text.substr(offset), offset));
    } catch (const ExpressionError& error) {
      throw error.at(text, offset);
    }
    offset = text.find_first_not_of(blanks, offset + tokens.back().text.size());
  }
  tokens.push_back({Token::Kind::end, {}, text.size()});
  return tokens;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word_letter);
}

bool is_name(std::string_view text) {
  return is_identifier(text) && !is_keyword(text) && text != "True" && text != "False";
}

}  // namespace clgauge::expr
