#include "clgauge/source/compiler_options.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

/// They keep their quotes, inside which a space does not end them.
std::vector<std::string> option_words(std::string_view options) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (const char letter : options) {
    if (letter == '"' && !words.back().ends_with('\\')) is_quoted = !is_quoted;
    if (is_quoted || std::isspace(static_cast<unsigned char>(letter)) == 0) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string without_option_quotes(std::string word) {
  std::erase(word, '"');
  return word;
}

/// Drivers differ in the quoting that they take, so NAME="a.h", NAME=\"a.h\" and NAME='"a.h"' are all one.
MacroDefinition macro_in_option(std::string text) {
  if (text.starts_with('"')) text = without_option_quotes(text);
  const auto equals = text.find('=');
  if (equals == std::string::npos) return parse_macro(text + " 1");
  auto value = text.substr(equals + 1);
  if (value.starts_with("'\"") && value.ends_with("\"'")) value = value.substr(1, value.size() - 2);
  if (value.starts_with("\\\"")) std::erase(value, '\\');
  return parse_macro(text.substr(0, equals) + ' ' + value);
}

}  // namespace

CompilerOptions::CompilerOptions(std::string_view options, const std::filesystem::path& base) {
  constexpr std::array other_readers{"-isystem", "-iquote", "-idirafter", "-imacros", "--include", "@"};
  const auto words = option_words(options);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto& word = words[i];
    auto kept = word;
    const auto value_after = [&](std::string_view flag) {
      if (word != flag || i + 1 == words.size()) return word.substr(flag.size());
      kept += ' ' + words[++i];
      return words[i];
    };
    if (word.starts_with("-I")) {
      const auto folder = folders.emplace_back(base / without_option_quotes(value_after("-I"))).string();
      // Drivers disagree on a folder with a space, and need one only for an include that we leave to them.
      kept = folder.find(' ') == std::string::npos ? "-I " + folder : "";
    } else if (word == "-include") {
      first_headers.push_back(without_option_quotes(value_after("-include")));
      kept.clear();
    } else if (word.starts_with("-D")) {
      const auto macro = macro_in_option(value_after("-D"));
      macros[macro->name] = macro;
    } else if (word.starts_with("-U")) {
      macros[value_after("-U")] = nullptr;
    } else if (unfollowed.empty() &&
               std::ranges::any_of(other_readers, [&](const char* flag) { return word.starts_with(flag); })) {
      unfollowed = word;
    }
    if (!kept.empty()) for_driver.append(for_driver.empty() ? "" : " ").append(kept);
  }
}

std::string options_without_macros(std::string_view options, const std::vector<std::string>& names) {
  auto words = option_words(options);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with("-D")) continue;
    const auto flag = i;
    const auto macro =
        macro_in_option(words[i] == "-D" && i + 1 < words.size() ? words[++i] : words[i].substr(2));
    if (std::ranges::count(names, macro->name) > 0) words[flag] = words[i] = "";
  }
  return joined(words, " ");
}

std::string options_from_environment() {
  std::vector<std::string> options;
  for (const auto* const variable : {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS",
                                     "AMD_OCL_BUILD_OPTIONS_APPEND", "OCLGRIND_BUILD_OPTIONS"}) {
    if (const char* const value = std::getenv(variable)) options.emplace_back(value);
  }
  return joined(options, " ");
}

}  // namespace clgauge
