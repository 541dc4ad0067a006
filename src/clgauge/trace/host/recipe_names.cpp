#include "clgauge/trace/host/recipe_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/expr/lexer.hpp"
#include "clgauge/results/tuned_spec.hpp"
#include "clgauge/spec/variables.hpp"

namespace clgauge {

RecipeNames::RecipeNames(const Json& arguments, const Settings& macros, const layer::Shape& shape,
                         std::vector<std::string> parameters)
    : parameters_(std::move(parameters)) {
  for (const auto& argument : arguments) {
    const auto value = argument.value("value", Json());
    if (!value.is_number() || (value.is_number_unsigned() && value.get<std::uint64_t>() > INT64_MAX))
      continue;
    add(argument.at("name"),
        value.is_number_float() ? Setting(value.get<double>()) : Setting(value.get<std::int64_t>()));
    scalars_.insert(argument.at("name"));
  }
  for (const auto& [name, value] : macros) {
    if (number_in(value)) add(std::ranges::count(parameters_, name) > 0 ? "own_" + name : name, value);
  }
  for (const auto& [name, sizes] : {std::pair("global", shape.global), std::pair("local", shape.local)}) {
    for (std::size_t axis = 0; axis < sizes.dimensions(); ++axis)
      add(fmt::format("own_{}_{}", name, "xyz"[axis]), static_cast<std::int64_t>(sizes[axis]));
  }
}

void RecipeNames::add(const std::string& name, const Setting& value) {
  if (expr::is_name(name) && std::ranges::count(launch_names(), name) == 0 &&
      std::ranges::count(parameters_, name) == 0 && find_setting(values_, name) == nullptr)
    values_.emplace_back(name, value);
}

std::vector<std::string> RecipeNames::constants() const { return names_of(values_); }

std::vector<std::string> RecipeNames::with_parameters() const {
  auto names = parameters_;
  std::ranges::copy(constants(), std::back_inserter(names));
  return names;
}

Settings RecipeNames::sizes() const {
  auto sizes = values_;
  std::erase_if(sizes,
                [&](const auto& size) { return !is_used(size.first) && !scalars_.contains(size.first); });
  return sizes;
}

}  // namespace clgauge
