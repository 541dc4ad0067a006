#include "clgauge/formats/recorded_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "clgauge/formats/recorded_run.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

constexpr std::string_view how_to_get_json =
    "Write it with --benchmark_out=FILE --benchmark_out_format=json.";

std::ptrdiff_t line_at(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

[[noreturn]] void throw_not_json(const std::string& file, std::ptrdiff_t line, const std::string& cause) {
  throw RunFileError(fmt::format("{}:{}", file, line), printable(cause), how_to_get_json);
}

bool starts_json_escape(std::string_view after_backslash) {
  if (after_backslash.starts_with('u')) {
    return std::ranges::all_of(after_backslash.substr(1, 4),
                               [](unsigned char letter) { return std::isxdigit(letter) != 0; });
  }
  return after_backslash.substr(0, 1).find_first_of(R"("\/bfnrt)") == 0;
}

/// Each of these appends the token at the front of `rest`, and returns its length there.
std::size_t append_mended_string(std::string& mended, std::string_view rest) {
  std::size_t copied = 0;
  std::size_t end = 1;
  for (; end < rest.size() && rest[end] != '"' && rest[end] != '\n'; ++end) {
    const auto letter = static_cast<unsigned char>(rest[end]);
    if (letter == '\\' && starts_json_escape(rest.substr(end + 1))) {
      ++end;
    } else if (letter == '\\' || letter < ' ') {
      mended.append(rest.substr(copied, end - copied)).append(fmt::format("\\u{:04x}", letter));
      copied = end + 1;
    }
  }
  mended.append(rest.substr(copied, end + 1 - copied));
  return std::min(end + 1, rest.size());
}

std::size_t append_mended_value(std::string& mended, std::string_view rest) {
  static constexpr std::array<std::string_view, 8> not_finite{"NaN", "-NaN", "Infinity", "-Infinity",
                                                              "nan", "-nan", "inf",      "-inf"};
  const auto is_digit = [&](std::size_t at) {
    return at < rest.size() && rest[at] >= '0' && rest[at] <= '9';
  };
  std::size_t end = rest.starts_with('-') ? 1 : 0;
  if (!is_digit(end)) {
    const auto* const word =
        std::ranges::find_if(not_finite, [&](auto one) { return rest.starts_with(one); });
    if (word == not_finite.end()) return 0;
    mended += "null";
    return word->size();
  }
  while (is_digit(end)) ++end;
  // After a member's value, a true comma is followed by a key, never by a digit.
  if (!is_digit(end + 1) || rest[end] != ',') return 0;
  mended.append(rest.substr(0, end)).push_back('.');
  return end + 1;
}

}  // namespace

std::string mend_benchmark_json(std::string_view text) {
  std::string mended;
  mended.reserve(text.size());
  while (!text.empty()) {
    const char letter = text.front();
    if (letter == '"') {
      text.remove_prefix(append_mended_string(mended, text));
      continue;
    }
    mended += letter;
    text.remove_prefix(1);
    // The parser is slow for each byte, and a quarter of them are indentation.
    while ((letter == ':' || letter == '\n') && text.starts_with(' ')) text.remove_prefix(1);
    if (letter == ':') text.remove_prefix(append_mended_value(mended, text));
  }
  return mended;
}

void require_benchmark_json(std::string_view text, const std::string& file) {
  if (const auto nul = text.find('\0'); nul != std::string_view::npos) {
    throw RunFileError(
        file,
        fmt::format("byte {} is NUL, so this is UTF-16, as PowerShell's > writes, or not text", nul + 1),
        how_to_get_json);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) {
    throw RunFileError(file, "is empty", "The program crashed, or its filter matched nothing: run it again.");
  }
  if (text[first] == '{') return;
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 3> formats{
      {{"name,iterations,", "Google Benchmark's CSV format"},
       {" Iterations", "Google Benchmark's console format"},
       {"Device: ", "clgauge's console format"}}};
  for (const auto& [mark, format] : formats) {
    if (const auto at = text.find(mark); at != std::string_view::npos)
      throw_not_json(file, line_at(text, at), fmt::format("this is {}, not JSON", format));
  }
  const auto start = text.substr(first, std::min<std::size_t>(text.find_first_of("\r\n", first) - first, 40));
  throw_not_json(file, line_at(text, first),
                 fmt::format("starts with '{}', where a run's JSON starts with '{{'", start));
}

void throw_malformed_run(std::string_view text, const std::string& file, std::size_t position,
                         const std::exception& error) {
  if (position <= text.size())
    throw_not_json(file, line_at(text, position - 1),
                   fmt::format("is not valid JSON in UTF-8: {:.120}", syntax_cause_of(error)));
  const auto line = line_at(text, text.find_last_not_of(" \r\n"));
  throw RunFileError(fmt::format("{}:{}", file, line),
                     fmt::format("the file ends early, at line {}: it is truncated", line),
                     "The program crashed or was stopped while writing it: run it again.");
}

}  // namespace clgauge
