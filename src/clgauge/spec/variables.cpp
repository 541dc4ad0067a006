#include "clgauge/spec/variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "clgauge/core/element_type.hpp"
#include "clgauge/expr/error.hpp"
#include "clgauge/expr/lexer.hpp"
#include "clgauge/expr/limits.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

bool is_among(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

std::vector<Field> declarations(const Field& root, const std::string& key,
                                const std::vector<std::string>& taken) {
  const auto section = root.find(key);
  auto fields = section ? section->members() : std::vector<Field>();
  if (fields.size() > max_spec_names) {
    section->fail(fmt::format("there are more than {} names", max_spec_names),
                  "Move the constant ones into the source.");
  }
  for (const auto& field : fields) {
    if (!expr::is_name(field.key())) {
      field.fail_key("this is not a valid name",
                     "Use letters, digits and _, with no digit first, and no keyword.");
    }
    if (is_among(launch_names(), field.key()))
      field.fail_key("the name is reserved for the launch", "Rename it.");
    if (is_among(taken, field.key())) field.fail_key("a size has the same name", "Rename one of them.");
  }
  return fields;
}

Variable read_size(const Field& field, const std::vector<std::string>& sizes) {
  Variable size{field.key(), field.place(), {}};
  const std::vector from_here(std::ranges::find(sizes, size.name), sizes.end());
  for (const auto& item : field.one_or_more()) {
    for (const auto& name : size.formulas.emplace_back(item.formula(sizes)).names()) {
      if (!is_among(from_here, name)) continue;
      item.fail(fmt::format("it uses '{}', which is not an earlier size", name),
                "List each size after those that it uses.");
    }
  }
  return size;
}

std::vector<Formula> assigned_parameter(const std::string& place, const std::string& text,
                                        const std::vector<std::string>& sizes, const DeviceNames* device) {
  const auto pieces = split(text, ",");
  if (pieces.empty() || text.find_first_of("([\"'") != std::string::npos)
    return {Formula(place, text, sizes, device)};
  std::vector<Formula> formulas;
  for (const auto& piece : pieces) {
    const auto word = trim(piece);
    const bool is_word = expr::is_name(word) && !is_among(sizes, word) && !is_device_name(word);
    formulas.push_back(is_word ? Formula(place, expr::Value(word)) : Formula(place, word, sizes, device));
  }
  return formulas;
}

Setting size_setting(const expr::Value& value, const Formula& formula, const Settings& scope) {
  if (const auto whole = whole_number(value)) return *whole;
  if (value.is_float() && std::isfinite(value.real())) return value.real();
  formula.reject(value, scope, "cannot be a size", "Give a finite number, or a flat list of them.");
}

Setting parameter_setting(const expr::Value& value, const Formula& formula, const Settings& scope) {
  if (value.is_integer()) return value.integer();
  if (value.is_float() && std::isfinite(value.real())) return value.real();
  if (!value.is_string()) {
    formula.reject(value, scope, "cannot be a parameter",
                   "Give a finite number, a word, or a flat list of them.");
  }
  const auto breaks_options = [](unsigned char c) {
    return c <= ' ' || c > '~' || c == '"' || c == '\'' || c == '\\';
  };
  if (value.string().empty() || std::ranges::any_of(value.string(), breaks_options)) {
    formula.reject(
        value, scope, "cannot be passed with -D",
        "Give an ASCII word without spaces, quotes or backslashes. To compute values, write the whole "
        "list as one expression, as in \"[n // 2, n]\".");
  }
  return value.string();
}

std::vector<Setting> listed_values(const Variable& variable, const Settings& scope,
                                   decltype(size_setting)& convert) {
  std::vector<Setting> values;
  for (const auto& formula : variable.formulas) {
    const auto result = formula.evaluate(scope);
    const auto items = result.is_list() ? std::span(result.items()) : std::span(&result, 1);
    if (items.empty()) formula.reject(result, scope, "is empty", "Give at least one value.");
    if (values.size() + items.size() > expr::max_list_items) {
      fail_at(variable.place, fmt::format("the values are over the limit of {}", expr::max_list_items),
              "Give fewer.");
    }
    for (const auto& item : items) values.push_back(convert(item, formula, scope));
  }
  return values;
}

/// Without repeats, which would be measured twice under one name.
std::vector<Setting> distinct_values(const Variable& variable, const Settings& scope,
                                     decltype(size_setting)& convert) {
  std::vector<Setting> values;
  std::set<Setting> seen;
  for (auto& value : listed_values(variable, scope, convert)) {
    if (seen.insert(value).second) values.push_back(std::move(value));
  }
  return values;
}

}  // namespace

Variable read_parameter(const Field& field, const std::vector<std::string>& sizes) {
  Variable parameter{field.key(), field.place(), {}};
  const bool is_list = field.get_if<JsonNode::List>() != nullptr;
  for (const auto& item : field.one_or_more()) {
    const auto* text = item.get_if<std::string>();
    // Any other lone word is more likely a misspelt size, which the preprocessor would take for 0.
    const bool is_word =
        text != nullptr && (is_list || (parse_element_type(*text) && !is_among(sizes, *text)));
    parameter.formulas.push_back(is_word ? Formula(item.place(), expr::Value(*text)) : item.formula(sizes));
  }
  return parameter;
}

void assign_variable(Variables& variables, const std::string& assignment, const Field& root) {
  const auto place = "--set " + expr::excerpt(assignment);
  const auto equals = assignment.find('=');
  if (equals == std::string::npos) fail_at(place, "there is no '='", "Write NAME=VALUE, as in n=1024.");
  const auto name = trim(assignment.substr(0, equals));
  const auto text = assignment.substr(equals + 1);
  std::vector<std::string> known;
  for (auto& size : variables.sizes) {
    if (size.name == name) {
      size = {name, place, {Formula(place, text, known, root.device())}};
      return;
    }
    known.push_back(size.name);
  }
  const auto parameter = std::ranges::find(variables.parameters, name, &Variable::name);
  if (parameter != variables.parameters.end()) {
    *parameter = {name, place, assigned_parameter(place, text, known, root.device())};
    return;
  }
  std::ranges::copy(names_of(variables.parameters), std::back_inserter(known));
  fail_at(place, fmt::format("{} has no size or parameter '{}'", root.file(), expr::excerpt(name)),
          suggest(name, known));
}

Variables read_variables(const Field& root, const std::vector<std::string>& assignments) {
  Variables variables;
  std::vector<std::string> sizes;
  const auto fields = declarations(root, "sizes", {});
  std::ranges::transform(fields, std::back_inserter(sizes), &Field::key);
  for (const auto& field : fields) variables.sizes.push_back(read_size(field, sizes));
  for (const auto& field : declarations(root, "parameters", sizes)) {
    variables.parameters.push_back(read_parameter(field, sizes));
  }
  for (const auto& assignment : assignments) assign_variable(variables, assignment, root);
  return variables;
}

std::vector<std::string> names_of(const std::vector<Variable>& variables) {
  std::vector<std::string> names(variables.size());
  std::ranges::transform(variables, names.begin(), &Variable::name);
  return names;
}

std::vector<Settings> size_combinations(const std::vector<Variable>& sizes) {
  std::vector<Settings> combinations(1);
  for (const auto& size : sizes) {
    std::vector<Settings> longer;
    for (const auto& earlier : combinations) {
      for (const auto& value : distinct_values(size, earlier, size_setting)) {
        if (longer.size() == max_size_combinations) {
          fail_at(size.place,
                  fmt::format("the sizes are over the limit of {} combinations", max_size_combinations),
                  "Give fewer values.");
        }
        longer.emplace_back(earlier).emplace_back(size.name, value);
      }
    }
    combinations = std::move(longer);
  }
  return combinations;
}

Parameter evaluate_parameter(const Variable& parameter, const Settings& sizes) {
  return {parameter.name, distinct_values(parameter, sizes, parameter_setting)};
}

std::vector<Setting> listed_parameter_values(const Variable& parameter, const Settings& sizes) {
  return listed_values(parameter, sizes, parameter_setting);
}

bool follows_sizes(const Variable& variable) {
  return std::ranges::any_of(variable.formulas, [](const Formula& one) { return !one.names().empty(); });
}

Settings launch_settings(const Extent& global, const Extent& local) {
  if (local.empty()) return {};
  Settings settings;
  const auto add = [&](std::string name, std::size_t value) {
    settings.emplace_back(std::move(name), static_cast<std::int64_t>(value));
  };
  std::size_t all_groups = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto groups = (global[axis] + local[axis] - 1) / local[axis];
    add(std::string("local_") + "xyz"[axis], local[axis]);
    add(std::string("groups_") + "xyz"[axis], groups);
    all_groups *= groups;
  }
  add("local_size", local.total());
  add("groups", all_groups);
  return settings;
}

std::vector<std::string> launch_names() {
  std::vector<std::string> names;
  for (const auto& setting : launch_settings(1, 1)) names.push_back(setting.first);
  return names;
}

}  // namespace clgauge
