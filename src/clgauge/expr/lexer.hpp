#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "clgauge/expr/value.hpp"

namespace clgauge::expr {

struct Token {
  /// Keywords are symbols.
  enum class Kind { literal, name, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t offset = 0;
  Value literal = {};
};

/// The last token is `end`. The tokens point into `text`.
std::vector<Token> tokenise(std::string_view text);

/// Letters, digits and underscores, with no digit first.
bool is_identifier(std::string_view text);
/// An identifier that is not a keyword, True or False.
bool is_name(std::string_view text);

}  // namespace clgauge::expr
