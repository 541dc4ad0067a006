#pragma once

#include <cstddef>
#include <cstdint>

namespace clgauge::expr {

inline constexpr std::size_t max_length = 10'000;
inline constexpr std::size_t max_nesting = 64;
/// The items of nested lists count too.
inline constexpr std::size_t max_list_items = 100'000;
/// For one evaluation. A step is one operand, operator or list item.
inline constexpr std::uint64_t max_steps = 2'000'000;

}  // namespace clgauge::expr
