#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clgauge/expr/error.hpp"
#include "clgauge/expr/lexer.hpp"
#include "clgauge/formats/tuners/t1_kernel.hpp"

namespace clgauge {
namespace {

std::vector<expr::Token> t1_tokens(const std::string& text, const Field& field) {
  try {
    return expr::tokenise(text);
  } catch (const expr::ExpressionError& error) {
    field.fail(error.cause(), error.remedy());
  }
}

/// To Kernel Tuner, max(TILE) is the largest value that TILE may take.
bool is_measured(const std::vector<expr::Token>& tokens, std::size_t name) {
  if (name < 2 || name + 1 >= tokens.size()) return false;
  const auto function = tokens[name - 2].text;
  return tokens[name - 1].text == "(" && tokens[name + 1].text == ")" &&
         (function == "max" || function == "min" || function == "len");
}

std::string values_as_list(const Parameter& parameter) {
  std::vector<std::string> values;
  values.reserve(parameter.values.size());
  for (const auto& value : parameter.values) values.push_back(to_string(to_value(value)));
  return fmt::format("[{}]", fmt::join(values, ", "));
}

}  // namespace

std::optional<Field> t1_find(const Field& object, const std::string& key) {
  const auto field = object.find(key);
  return field && field->get_if<std::nullptr_t>() == nullptr ? field : std::nullopt;
}

double t1_number(const Field& field) {
  const auto formula = field.formula({});
  const auto value = formula.evaluate({});
  if (!value.is_number()) formula.reject(value, {}, "is not a number", "Give one.");
  return value.real();
}

T1Expressions::T1Expressions(const Field& kernel, const std::vector<Parameter>& parameters)
    : parameters_(parameters) {
  const auto field = t1_find(kernel, "ProblemSize");
  if (!field) return;
  std::vector<std::string> sizes;
  for (const auto& size : field->one_or_more()) sizes.push_back(translate(size));
  problem_size_ = std::move(sizes);
}

std::string T1Expressions::translate(const Field& field) {
  const auto* const text = field.get_if<std::string>();
  if (text == nullptr) return field.formula({}).text();
  const auto tokens = t1_tokens(*text, field);
  const auto text_at = [&](std::size_t i) { return i < tokens.size() ? tokens[i].text : ""; };
  std::vector<std::string> known{"ProblemSize"};
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (text_at(i) == "for") known.emplace_back(text_at(i + 1));
  }

  std::string translated;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind != expr::Token::Kind::name || text_at(i + 1) == "(") continue;
    std::string word(tokens[i].text);
    const auto parameter = std::ranges::find(parameters_, word, &Parameter::name);
    const bool is_indexed = text_at(i + 1) == "[";
    if (parameter != parameters_.end()) {
      known.push_back(word);
      if (is_indexed || is_measured(tokens, i)) word = values_as_list(*parameter);
    } else if (word == "ProblemSize" && !problem_size_.empty()) {
      const bool is_number = problem_size_.size() == 1 && !is_indexed;
      word =
          is_number ? '(' + problem_size_.front() + ')' : fmt::format("[{}]", fmt::join(problem_size_, ", "));
    } else if (word == "ProblemSize" || std::ranges::count(known, word) == 0) {
      known.push_back(word);
      if (unknown_names_.empty()) first_unknown_place_ = field.place();
      if (std::ranges::count(unknown_names_, word) == 0) unknown_names_.push_back(word);
    }
    translated += text->substr(copied, tokens[i].offset - copied) + word;
    copied = tokens[i].offset + tokens[i].text.size();
  }
  field.formula(known);  // So that a mistake of syntax has its place in this file.
  return translated + text->substr(copied);
}

void T1Expressions::require_known_names() const {
  if (unknown_names_.empty()) return;
  fail_at(first_unknown_place_,
          fmt::format("the kernel's expressions use {}, which the file never defines",
                      fmt::join(unknown_names_, " and ")),
          "Add each to TuningParameters, or use the parameters that are there.");
}

}  // namespace clgauge
