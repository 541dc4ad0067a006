#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <span>
#include <string>

namespace clgauge {

/// A size in one to three dimensions. The default has no dimensions, and stands for "not given".
class Extent {
 public:
  Extent() = default;
  Extent(std::size_t x) : sizes_{x, 1, 1}, dimensions_(1) {}
  Extent(std::size_t x, std::size_t y) : sizes_{x, y, 1}, dimensions_(2) {}
  Extent(std::size_t x, std::size_t y, std::size_t z) : sizes_{x, y, z}, dimensions_(3) {}
  /// Throws InputError for more than three sizes.
  static Extent from(std::span<const std::size_t> sizes);

  std::size_t dimensions() const { return dimensions_; }
  bool empty() const { return dimensions_ == 0; }
  /// The product of the sizes; the largest size_t where that overflows.
  std::size_t total() const;

  /// 1 for a dimension that is not in use.
  std::size_t operator[](std::size_t dimension) const { return sizes_.at(dimension); }
  std::size_t& operator[](std::size_t dimension) { return sizes_.at(dimension); }
  const std::size_t* begin() const { return sizes_.data(); }
  const std::size_t* end() const { return sizes_.data() + dimensions_; }

  auto operator<=>(const Extent&) const = default;

 private:
  std::array<std::size_t, 3> sizes_{1, 1, 1};
  std::size_t dimensions_ = 0;
};

/// "16x8"
std::string to_string(const Extent& extent);

}  // namespace clgauge
