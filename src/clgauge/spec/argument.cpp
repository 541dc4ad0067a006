#include "clgauge/spec/argument.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "clgauge/core/error.hpp"

namespace clgauge {
namespace {

Extent checked_extent(const ArgumentSpec& argument, const Settings& scope) {
  const auto extent = evaluate_extent(argument.extent, scope);
  if (extent.total() > std::numeric_limits<std::ptrdiff_t>::max() / argument.outline.type.size()) {
    const auto& last = argument.extent.back();
    last.reject(last.evaluate(scope), scope, "takes the size past 2**63 bytes", "Use smaller sizes.");
  }
  return extent;
}

double range_bound(const Formula& bound, ScalarType scalar, const Settings& scope) {
  const auto value = bound.evaluate(scope);
  if (value.is_number() && std::isfinite(value.real()) && fits_floating(value.real(), scalar))
    return value.real();
  bound.reject(value, scope, "cannot bound a range of " + to_string(ElementType{scalar}),
               "Give a finite number that fits the type.");
}

ValueRange evaluate_range(const ArgumentSpec& argument, const Settings& scope) {
  const auto scalar = argument.outline.type.scalar;
  const auto& high = argument.range[1];
  const ValueRange range{range_bound(argument.range[0], scalar, scope), range_bound(high, scalar, scope)};
  if (range.low >= range.high) {
    high.reject(high.evaluate(scope), scope, fmt::format("is not above the lower bound {}", range.low),
                "Write [low, high], or use 'fill' for a constant.");
  }
  try {
    // Filling nothing checks the range against the type, here where its place is known.
    fill_random({}, scalar, 0, range);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}.", high.place(), error.what()));
  }
  return range;
}

}  // namespace

ArgumentPlan evaluate_argument(const ArgumentSpec& argument, const Settings& scope) {
  auto plan = argument.outline;
  if (auto* scalar = std::get_if<ScalarPlan>(&plan.value)) {
    if (!scalar->is_raw) scalar->value = evaluate_element(*argument.element, plan.type, scope);
  } else if (auto* alias = std::get_if<AliasPlan>(&plan.value)) {
    if (!argument.extent.empty()) alias->offset_bytes = argument.extent.front().index(scope);
  } else if (auto* local = std::get_if<LocalPlan>(&plan.value)) {
    local->count = checked_extent(argument, scope).total();
  } else if (auto* memory = std::get_if<MemoryPlan>(&plan.value)) {
    const auto extent = checked_extent(argument, scope);
    memory->count = extent.total();
    if (argument.is_image) memory->image = extent;
    if (argument.element) memory->fill = ConstantFill{evaluate_element(*argument.element, plan.type, scope)};
    if (!argument.range.empty()) memory->fill = RandomFill{evaluate_range(argument, scope)};
  }
  return plan;
}

bool uses_any(const ArgumentSpec& argument, const std::vector<std::string>& names) {
  const auto uses = [&](const Formula& formula) {
    return std::ranges::find_first_of(names, formula.names()) != names.end();
  };
  const auto lane_uses = [&](const auto& lane) {
    return std::holds_alternative<Formula>(lane) && uses(std::get<Formula>(lane));
  };
  return std::ranges::any_of(argument.extent, uses) || std::ranges::any_of(argument.range, uses) ||
         (argument.element && std::ranges::any_of(argument.element->lanes, lane_uses));
}

}  // namespace clgauge
