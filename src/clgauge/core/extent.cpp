#include "clgauge/core/extent.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "clgauge/core/error.hpp"

namespace clgauge {

Extent Extent::from(std::span<const std::size_t> sizes) {
  if (sizes.size() > 3) {
    throw InputError(fmt::format("{} has {} dimensions; give 1 to 3", fmt::join(sizes, "x"), sizes.size()));
  }
  Extent extent;
  std::ranges::copy(sizes, extent.sizes_.begin());
  extent.dimensions_ = sizes.size();
  return extent;
}

std::size_t Extent::total() const {
  std::size_t product = 1;
  for (const auto size : sizes_) {
    if (__builtin_mul_overflow(product, size, &product)) return std::numeric_limits<std::size_t>::max();
  }
  return product;
}

std::string to_string(const Extent& extent) { return fmt::format("{}", fmt::join(extent, "x")); }

}  // namespace clgauge
