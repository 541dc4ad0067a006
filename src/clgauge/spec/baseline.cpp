#include "clgauge/spec/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/expr/lexer.hpp"
#include "clgauge/spec/spec.hpp"
#include "clgauge/spec/workload.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {

std::optional<BaselineSpec> read_baseline(const Field& root, const Spec& spec) {
  const auto section = root.find("baseline");
  if (!section) return std::nullopt;
  const auto sizes = names_of(spec.variables.sizes);
  auto keys = names_of(spec.variables.parameters);
  auto known = sizes;
  known.insert(known.end(), keys.begin(), keys.end());
  keys.emplace_back("local");
  section->allow_only(keys);

  BaselineSpec baseline;
  for (const auto& field : section->members()) {
    if (field.key() == "local") {
      const auto& launch = spec.candidate.launches.front();
      if (spec.candidate.has_steps)
        field.fail_key("each step has a local size of its own",
                       "Remove it, or make a step's 'local' a parameter.");
      if (!launch.local.empty())
        field.fail_key("the spec's own 'local' fixes the local size", "Remove one of the two.");
      baseline.is_by_driver = field.get_if<std::string>() != nullptr && field.text() == "driver";
      if (baseline.is_by_driver) continue;
      baseline.local = field.extent(known);
      if (baseline.local.size() != launch.global.size())
        field.fail("it has another number of sizes than 'global'", "Give them the same number.");
      continue;
    }
    const auto* const text = field.get_if<std::string>();
    const bool is_word = text != nullptr && expr::is_name(*text) && std::ranges::count(sizes, *text) == 0 &&
                         !is_device_name(*text);
    baseline.parameters.push_back(
        {field.key(),
         field.place(),
         {is_word ? Formula(field.place(), expr::Value(*text)) : field.formula(sizes)}});
  }
  return baseline;
}

bool Workload::has_baseline() const { return spec_->baseline.has_value(); }

std::optional<BaselinePlan> Workload::baseline(BaselineUse use) const {
  if (!spec_->baseline) return std::nullopt;
  const auto is_assigned = [&](const std::string& name) {
    return std::ranges::any_of(spec_->assignments, [&](const std::string& assignment) {
      return trim(assignment.substr(0, assignment.find('='))) == name;
    });
  };
  auto parameters = space().parameters();
  for (const auto& given : spec_->baseline->parameters) {
    if (use == BaselineUse::as_default && is_assigned(given.name)) continue;
    auto& values = std::ranges::find(parameters, given.name, &Parameter::name)->values;
    const auto value = evaluate_parameter(given, sizes_).values;
    if (value.size() > 1) fail_at(given.place, "a baseline is one configuration", "Give one value.");
    // The preprocessor would take a misspelt size for 0.
    const auto is_word = [](const Setting& one) { return std::holds_alternative<std::string>(one); };
    if (is_word(value.front()) && std::ranges::none_of(values, is_word)) {
      fail_at(
          given.place,
          fmt::format("'{}' is no size, and the parameter's values are numbers", to_string(value.front())),
          "Give a number, or an expression of the sizes.");
    }
    values = value;
  }
  BaselinePlan plan;
  for (auto& [name, values] : parameters) {
    values.resize(1);
    plan.parameters.emplace_back(name, values.front());
  }
  if (!SearchSpace(spec_->parameters_place, parameters, spec_->constraints, sizes_).contains(plan.parameters))
    return std::nullopt;
  auto scope = sizes_;
  scope.insert(scope.end(), plan.parameters.begin(), plan.parameters.end());
  plan.local = evaluate_extent(spec_->baseline->local, scope);
  plan.is_by_driver = spec_->baseline->is_by_driver && !arguments_need_local();
  return plan;
}

}  // namespace clgauge
