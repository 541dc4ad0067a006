#include "clgauge/spec/element.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

namespace clgauge {
namespace {

template <class T>
T lane_value(const expr::Value& value, const Formula& formula, ScalarType scalar, const Settings& scope) {
  std::string remedy = "Give a number within its range, or change the type.";
  if constexpr (std::is_integral_v<T>) {
    if (const auto whole = whole_number(value); whole && std::in_range<T>(*whole))
      return static_cast<T>(*whole);
    remedy = fmt::format("Give a whole number from {} to {}, or change the type.",
                         std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  } else {
    if (value.is_number() && fits_floating(value.real(), scalar)) return static_cast<T>(value.real());
  }
  formula.reject(value, scope, "does not fit the type " + to_string(ElementType{scalar}), remedy);
}

void require_lane_count(const std::string& place, std::size_t count, ElementType type) {
  if (count == 1 || count == type.lanes) return;
  fail_at(place, fmt::format("there are {} values for one {}", count, to_string(type)),
          type.lanes == 1 ? "Give one." : fmt::format("Give {}, or one for all lanes.", type.lanes));
}

}  // namespace

ElementSpec read_element(const Field& field, ElementType type, const std::vector<std::string>& known) {
  ElementSpec element{field.place(), {}};
  for (const auto& item : field.one_or_more()) {
    const auto* huge = item.get_if<std::uint64_t>();
    if (huge == nullptr) {
      element.lanes.emplace_back(item.formula(known));
    } else if (type.scalar == ScalarType::u64) {
      element.lanes.emplace_back(*huge);
    } else {
      element.lanes.emplace_back(Formula(item.place(), expr::Value(static_cast<double>(*huge))));
    }
  }
  require_lane_count(element.place, element.lanes.size(), type);
  return element;
}

Bytes evaluate_element(const ElementSpec& element, ElementType type, const Settings& scope) {
  Bytes bytes(type.size());
  const bool is_shared = element.lanes.size() == 1;
  for (std::size_t lane = 0; lane < type.lanes; ++lane) {
    const auto& source = element.lanes[is_shared ? 0 : lane];
    const auto* formula = std::get_if<Formula>(&source);
    if (formula == nullptr) {
      store_scalar(bytes, lane, std::get<std::uint64_t>(source));
      continue;
    }
    auto value = formula->evaluate(scope);
    if (is_shared && value.is_list()) {
      require_lane_count(element.place, value.items().size(), type);
      value = expr::Value(value.items()[lane % value.items().size()]);
    }
    visit_scalar(type.scalar, [&]<class T>(T) {
      store_scalar(bytes, lane, lane_value<T>(value, *formula, type.scalar, scope));
    });
  }
  return bytes;
}

Bytes evaluate_lanes(const Formula& each, ElementType type, std::size_t count) {
  Bytes bytes(count * type.size());
  Settings scope{{"i", 0}};
  visit_scalar(type.scalar, [&]<class T>(T) {
    for (std::size_t i = 0; i < count * type.lanes; ++i) {
      scope.front().second = static_cast<std::int64_t>(i);
      store_scalar(bytes, i / type.lanes * type.stored_lanes() + i % type.lanes,
                   lane_value<T>(each.evaluate(scope), each, type.scalar, scope));
    }
  });
  return bytes;
}

bool fits_floating(double number, ScalarType scalar) {
  // Halfway past the largest finite value, rounding reaches infinity.
  const double limit = scalar == ScalarType::f16 ? 65520 : 0x1.ffffffp127;
  return scalar == ScalarType::f64 || !std::isfinite(number) || std::abs(number) < limit;
}

}  // namespace clgauge
