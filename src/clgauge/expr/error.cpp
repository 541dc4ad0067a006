#include "clgauge/expr/error.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/text/strings.hpp"

namespace clgauge::expr {

ExpressionError ExpressionError::at(std::string_view text, std::size_t offset) const {
  const auto column = std::ranges::count_if(text.substr(0, offset), starts_character) + 1;
  return {fmt::format("{} at column {} of \"{}\"", cause(), column, excerpt(text, offset)), remedy()};
}

std::string excerpt(std::string_view text, std::size_t offset) {
  constexpr std::size_t width = 100;
  auto first = text.size() <= width || offset < width / 2 ? 0 : offset - width / 2;
  auto last = std::min(first + width, text.size());
  while (first < last && !starts_character(text[first])) ++first;
  while (last > first && last < text.size() && !starts_character(text[last])) --last;
  return (first > 0 ? "..." : "") + printable(text.substr(first, last - first)) +
         (last < text.size() ? "..." : "");
}

}  // namespace clgauge::expr
