#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

/// The pieces between any of the `separators`, leaving out empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);
/// Leaves out the empty parts.
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
std::string trim(std::string_view text);
std::string lower_case(std::string_view text);

/// False for the later bytes of a UTF-8 sequence.
inline bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

/// "Did you mean 'x'?" where one of `known` is close to `name`; otherwise a list of them.
std::string suggest(std::string_view name, const std::vector<std::string>& known);

/// A regular expression that matches `name` and nothing else.
std::string pattern_for_exactly(const std::string& name);

/// `text` on one line, without control characters that a terminal would obey.
std::string printable(std::string_view text);
/// Its message, less the identifier in brackets that the JSON library puts first, and the token of any length
/// that it may quote last.
std::string cause_of(const std::exception& error);
/// The same for an error of the JSON parser, and without its place, for a caller that knows a better one.
std::string syntax_cause_of(const std::exception& error);

/// One CSV field, quoted, that a spreadsheet will not take for a formula.
std::string csv_text(std::string_view text);

}  // namespace clgauge
