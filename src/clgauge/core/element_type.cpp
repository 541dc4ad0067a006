#include "clgauge/core/element_type.hpp"

#include <array>

namespace clgauge {
namespace {

struct ScalarFacts {
  std::string_view name;
  std::size_t size;
  bool is_signed;
};

// In the order of ScalarType.
constexpr std::array<ScalarFacts, 11> scalar_facts{{{"char", 1, true},
                                                    {"uchar", 1, false},
                                                    {"short", 2, true},
                                                    {"ushort", 2, false},
                                                    {"int", 4, true},
                                                    {"uint", 4, false},
                                                    {"long", 8, true},
                                                    {"ulong", 8, false},
                                                    {"half", 2, true},
                                                    {"float", 4, true},
                                                    {"double", 8, true}}};

const ScalarFacts& facts_of(ScalarType scalar) { return scalar_facts.at(static_cast<std::size_t>(scalar)); }

}  // namespace

std::size_t size_of(ScalarType scalar) { return facts_of(scalar).size; }
bool is_floating(ScalarType scalar) { return scalar >= ScalarType::f16; }
bool is_signed(ScalarType scalar) { return facts_of(scalar).is_signed; }

std::string to_string(ElementType type) {
  return std::string(facts_of(type.scalar).name) + (type.lanes == 1 ? "" : std::to_string(type.lanes));
}

std::optional<ElementType> parse_element_type(std::string_view name) {
  for (std::size_t scalar = 0; scalar < scalar_facts.size(); ++scalar) {
    if (!name.starts_with(scalar_facts.at(scalar).name)) continue;
    for (const std::size_t lanes : {1U, 2U, 3U, 4U, 8U, 16U}) {
      const ElementType type{static_cast<ScalarType>(scalar), lanes};
      if (to_string(type) == name) return type;
    }
  }
  return std::nullopt;
}

}  // namespace clgauge
