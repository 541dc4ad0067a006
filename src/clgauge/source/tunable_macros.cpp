#include "clgauge/source/tunable_macros.hpp"

#include <algorithm>
#include <set>

#include "clgauge/source/branches.hpp"
#include "clgauge/source/compiler_options.hpp"
#include "clgauge/source/condition.hpp"
#include "clgauge/source/macro_use.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

std::optional<Setting> constant_value_of(const Macro& macro) {
  if (macro.parameters || macro.body.empty()) return std::nullopt;
  auto text = trim(spelled(macro.body));
  if (macro.body.size() == 1 && is_source_name(text)) return text;
  const auto has_name = [](const SourceToken& token) { return is_source_name(token.text); };
  if (std::ranges::any_of(macro.body, has_name)) return std::nullopt;
  if (const auto whole = value_of_constant(text)) return *whole;
  if (const auto real = parse_number(text)) return *real;
  return std::nullopt;
}

std::string macro_named_in(const SourceLine& line) {
  const auto words = source_words(line.code);
  return words.empty() ? "" : words.front();
}

}  // namespace

Settings constant_macros(const Compilation& compilation) {
  Settings constants;
  std::set<std::string> varying;
  const auto note = [&](const Macro& macro) {
    const auto value = constant_value_of(macro);
    const auto* const earlier = find_setting(constants, macro.name);
    if (!value || (earlier != nullptr && *earlier != *value)) {
      varying.insert(macro.name);
    } else if (earlier == nullptr) {
      constants.emplace_back(macro.name, *value);
    }
  };
  MacroTable given(MacroTable::Predefined::names_of_drivers);
  for (const auto& [name, macro] : CompilerOptions(compilation.options).macros) {
    given.set(name, {macro});
    if (macro) note(*macro);
  }
  Branches branches(std::move(given));
  SourceLineReader reader(compilation.text);
  while (const auto line = reader.next()) {
    if (line->directive.empty()) continue;
    branches.follow(line->directive, line->code);
    if (branches.compiled() == Compiled::never) continue;
    if (line->directive == "define") note(*parse_macro(line->code));
    if (line->directive == "undef") varying.insert(macro_named_in(*line));
  }
  std::erase_if(constants, [&](const auto& macro) { return varying.contains(macro.first); });
  return constants;
}

Settings integer_macros_of(const Compilation& compilation, const std::string& kernel) {
  auto macros = constant_macros(compilation);
  std::erase_if(macros,
                [](const auto& macro) { return !std::holds_alternative<std::int64_t>(macro.second); });
  // Open, they keep the conditions that test them.
  OpenMacros open;
  std::vector<std::string> names;
  for (const auto& [name, value] : macros) open[names.emplace_back(name)] = {to_string(value)};
  const auto needed = find_macro_use(without_macros(compilation, names), kernel, open).needed;
  std::erase_if(macros, [&](const auto& macro) { return !needed.contains(macro.first); });
  return macros;
}

Compilation without_macros(const Compilation& compilation, const std::vector<std::string>& names) {
  Compilation result{{}, options_without_macros(compilation.options, names)};
  SourceLineReader reader(compilation.text);
  while (const auto line = reader.next()) {
    if (line->directive == "define" && std::ranges::count(names, macro_named_in(*line)) > 0) {
      result.text.append(line->height, '\n');
    } else {
      result.text += line->raw;
    }
  }
  return result;
}

}  // namespace clgauge
