#include "clgauge/text/strings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace clgauge {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    auto diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const auto replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, start);
    pieces.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const auto& part : parts) {
    if (!part.empty()) text.append(text.empty() ? "" : separator).append(part);
  }
  return text;
}

std::string trim(std::string_view text) {
  constexpr std::string_view blanks{" \t\r\n\0", 5};  // drivers pad their strings with NUL
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(blanks) - first + 1));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (auto& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string suggest(std::string_view name, const std::vector<std::string>& known) {
  if (known.empty()) return "There are none.";
  constexpr std::size_t compared_letters = 64;
  const auto typed = lower_case(name.substr(0, compared_letters));
  const auto distance = [&](const std::string& candidate) {
    return edit_distance(typed, lower_case(candidate.substr(0, compared_letters)));
  };
  const auto& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= (typed.size() + 1) / 2 && distance(nearest) < typed.size()) {
    return fmt::format("Did you mean '{}'?", nearest);
  }
  return fmt::format("Use one of: {}.", fmt::join(known, ", "));
}

std::string pattern_for_exactly(const std::string& name) {
  std::string pattern = "^";
  for (const char letter : name) {
    if (std::string_view(R"(\^$.|?*+()[{)").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern + '$';
}

std::string printable(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
  return line;
}

std::string cause_of(const std::exception& error) {
  std::string message = error.what();
  if (!message.starts_with("[json.")) return message;
  const auto cause = message.substr(message.find("] ") + 2);
  return cause.substr(0, cause.find("; last read"));
}

std::string syntax_cause_of(const std::exception& error) {
  const auto cause = cause_of(error);
  const auto dash = cause.find(" - ");
  return dash == std::string::npos ? cause : cause.substr(dash + 3);
}

std::string csv_text(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace clgauge
