#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

#include "clgauge/core/element_type.hpp"

namespace clgauge {

struct NpyHeader {
  /// As numpy writes it: a byte order, a kind and a size, such as "<f4".
  std::string dtype;
  bool fortran_order = false;
  std::vector<std::size_t> shape;
  /// The product of the shape.
  std::size_t count = 1;
};

/// Reads versions 1 to 3 of the .npy format, and leaves `file` at the data. `place` starts its messages.
NpyHeader read_npy_header(std::istream& file, const std::string& place);

/// What comes before the data of a little-endian array in C order.
std::string npy_header(ScalarType scalar, const std::vector<std::size_t>& shape);

/// Without the byte order: "f4".
std::string npy_code(ScalarType scalar);
/// numpy's name for such a code: "float32".
std::string npy_name(const std::string& code);

}  // namespace clgauge
