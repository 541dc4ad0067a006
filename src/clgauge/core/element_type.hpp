#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace clgauge {

enum class ScalarType { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

std::size_t size_of(ScalarType scalar);
bool is_floating(ScalarType scalar);
bool is_signed(ScalarType scalar);

/// An OpenCL C scalar or vector type, such as `uint` or `float4`.
struct ElementType {
  ScalarType scalar = ScalarType::f32;
  std::size_t lanes = 1;

  /// A three-lane vector takes the room of four.
  std::size_t stored_lanes() const { return lanes == 3 ? 4 : lanes; }
  std::size_t size() const { return size_of(scalar) * stored_lanes(); }

  bool operator==(const ElementType&) const = default;
};

/// The name in OpenCL C.
std::string to_string(ElementType type);
/// Nothing for a name that is not built in, such as a struct's or a typedef's.
std::optional<ElementType> parse_element_type(std::string_view name);

/// The OpenCL type of a C++ number or of a vector like cl_float4; nothing for any other type.
template <class T>
constexpr std::optional<ElementType> element_type_of() {
  using enum ScalarType;
  if constexpr (std::is_same_v<T, float>) {
    return ElementType{f32};
  } else if constexpr (std::is_same_v<T, double>) {
    return ElementType{f64};
  } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
    return ElementType{sizeof(T) == 1 ? i8 : sizeof(T) == 2 ? i16 : sizeof(T) == 4 ? i32 : i64};
  } else if constexpr (std::is_integral_v<T>) {
    return ElementType{sizeof(T) == 1 ? u8 : sizeof(T) == 2 ? u16 : sizeof(T) == 4 ? u32 : u64};
  } else if constexpr (std::is_union_v<T> && requires(T vector) { vector.s[0]; }) {
    using Lane = std::remove_extent_t<decltype(T::s)>;
    return ElementType{element_type_of<Lane>()->scalar, sizeof(T) / sizeof(Lane)};
  } else {
    return std::nullopt;
  }
}

}  // namespace clgauge
