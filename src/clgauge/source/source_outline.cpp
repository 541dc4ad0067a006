#include "clgauge/source/source_outline.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

void append(Tokens& tokens, const Tokens& more) { tokens.insert(tokens.end(), more.begin(), more.end()); }

std::string without_line_splices(std::string_view text) {
  std::string joined;
  for (const char letter : text) {
    if (letter == '\n' && joined.ends_with('\\')) {
      joined.pop_back();
    } else if (letter != '\r') {
      joined += letter;
    }
  }
  return joined;
}

/// The length of the comment, literal, word or sign that `text` starts with.
std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with("##")) return 2;
  if (is_word_letter(text[0])) return std::ranges::find_if_not(text, is_word_letter) - text.begin();
  if (text[0] != '"' && text[0] != '\'') return 1;
  for (std::size_t i = 1; i < text.size() && text[i] != '\n'; i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == text[0]) return i + 1;
  }
  return 1;
}

std::vector<Tokens> tokens_by_line(std::string_view text) {
  std::vector<Tokens> lines(1);
  while (!text.empty()) {
    const auto token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    if (token == "\n") lines.emplace_back();
    const bool is_blank = std::isspace(static_cast<unsigned char>(token[0])) != 0;
    if (!is_blank && !token.starts_with("//") && !token.starts_with("/*")) lines.back().emplace_back(token);
  }
  return lines;
}

}  // namespace

SourceOutline::SourceOutline(const Compilation& compilation) {
  read_options(compilation.options);
  for (auto& line : tokens_by_line(without_line_splices(compilation.text))) read_line(std::move(line));
  find_functions();
}

void SourceOutline::read_line(Tokens line) {
  if (line.empty() || line[0] != "#") return append(code_, line);
  if (line.size() < 3) return;
  if (line[1] == "define") append(macros_[line[2]], {line.begin() + 3, line.end()});
  if (line[1] == "include" && is_word_letter(line[2][0])) includes_through_a_macro_ = true;
}

void SourceOutline::read_options(const std::string& options) {
  std::string definitions;
  for (auto word : split(options, " ")) {
    std::erase_if(word, [](char letter) { return letter == '"' || letter == '\''; });
    definitions += word.starts_with("-D") ? "\n#define " + word.substr(2) : ' ' + word;
  }
  for (auto& line : tokens_by_line(definitions)) {
    if (!line.empty() && line[0] == "#") read_line(std::move(line));
  }
}

void SourceOutline::find_functions() {
  Tokens declaration;
  std::size_t body = 0;
  int depth = 0;
  for (const auto& token : code_) {
    if (depth == 0) body = declaration.size();
    declaration.push_back(token);
    depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    if (depth < 0) break;
    if (depth == 0 && (token == "}" || token == ";")) add_declaration(std::exchange(declaration, {}), body);
  }
  append(unnamed_, declaration);
  has_unmatched_braces_ = depth != 0;
}

// A macro before the body may stand for the name, or for whole functions.
void SourceOutline::add_declaration(const Tokens& tokens, std::size_t body) {
  std::set<std::string> names;
  bool is_plain = true;
  int depth = 0;
  for (std::size_t i = 0; i < body; ++i) {
    depth += tokens[i] == "(" ? 1 : tokens[i] == ")" ? -1 : 0;
    if (depth > 0 || !is_word_letter(tokens[i][0])) continue;
    const bool is_called = tokens[i + 1] == "(" && tokens[i] != "__attribute__";
    if (is_called) names.insert(tokens[i]);
    const auto macro = macros_.find(tokens[i]);
    if (macro != macros_.end() && (is_called || std::ranges::count(macro->second, "{") > 0)) is_plain = false;
  }
  if (names.empty() || !is_plain) append(unnamed_, tokens);
  for (const auto& name : names) append(functions_[name], tokens);
}

Tokens SourceOutline::reachable_from(const std::string& function) const {
  auto reached = unnamed_;
  reached.push_back(function);
  std::set<std::string> seen;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const auto word = reached[i];
    if (!seen.insert(word).second) continue;
    for (const auto* const definitions : {&macros_, &functions_}) {
      if (const auto found = definitions->find(word); found != definitions->end())
        append(reached, found->second);
    }
  }
  // Pasted tokens can name anything.
  if (functions_.contains(function) && !seen.contains("##") && !has_unmatched_braces_) return reached;
  auto everything = code_;
  for (const auto& macro : macros_) append(everything, macro.second);
  return everything;
}

}  // namespace clgauge
