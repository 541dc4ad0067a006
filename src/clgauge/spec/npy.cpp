#include "clgauge/spec/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <istream>

#include "clgauge/expr/error.hpp"
#include "clgauge/spec/document.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

constexpr std::size_t max_npy_header_bytes = 1U << 16U;

[[noreturn]] void throw_bad_npy(const std::string& place, const std::string& cause) {
  fail_at(place, cause, "Write it with numpy.save(path, array).");
}

std::string read_header_bytes(std::istream& file, std::size_t count, const std::string& place) {
  std::string bytes(count, '\0');
  if (!file.read(bytes.data(), std::ssize(bytes)))
    throw_bad_npy(place, "the file ends inside its .npy header");
  return bytes;
}

/// What follows the key and its colon in the header's Python dictionary.
std::string header_entry(const std::string& header, std::string_view key, const std::string& place) {
  const auto colon = header.find(':', header.find(key));
  if (colon == std::string::npos) throw_bad_npy(place, fmt::format("the .npy header has no '{}'", key));
  return trim(std::string_view(header).substr(colon + 1));
}

std::string read_dtype(const std::string& entry, const std::string& place) {
  if (entry.starts_with('[')) {
    fail_at(place, "the array has named fields", "Save one of them, with numpy.save(path, array['name']).");
  }
  const auto close = entry.find_first_of("'\"", 1);
  if (entry.find_first_of("'\"") != 0 || close == std::string::npos || close < 3) {
    throw_bad_npy(place, "the dtype in the .npy header is damaged");
  }
  return entry.substr(1, close - 1);
}

void read_shape(const std::string& entry, const std::string& place, NpyHeader& header) {
  const auto close = entry.find(')');
  if (!entry.starts_with('(') || close == std::string::npos)
    throw_bad_npy(place, "the .npy header has no shape");
  // Python 2 wrote an L after each size.
  for (const auto& word : split(entry.substr(1, close - 1), ", L")) {
    auto& size = header.shape.emplace_back();
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), size);
    if (error != std::errc() || end != word.data() + word.size() ||
        __builtin_mul_overflow(header.count, size, &header.count)) {
      throw_bad_npy(place, "the shape in the .npy header is damaged");
    }
  }
}

}  // namespace

NpyHeader read_npy_header(std::istream& file, const std::string& place) {
  if (read_header_bytes(file, 6, place) != "\x93NUMPY") throw_bad_npy(place, "this is not a .npy file");
  const unsigned version = static_cast<unsigned char>(read_header_bytes(file, 2, place)[0]);
  if (version < 1 || version > 3)
    throw_bad_npy(place, fmt::format("the .npy version is {}, not 1 to 3", version));
  std::size_t length = 0;
  unsigned shift = 0;
  for (const char byte : read_header_bytes(file, version == 1 ? 2 : 4, place)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  if (length > max_npy_header_bytes) throw_bad_npy(place, "the .npy header is over the limit of 64 KiB");
  const auto text = read_header_bytes(file, length, place);

  NpyHeader header;
  header.dtype = read_dtype(header_entry(text, "descr", place), place);
  header.fortran_order = header_entry(text, "fortran_order", place).starts_with("True");
  read_shape(header_entry(text, "shape", place), place, header);
  return header;
}

std::string npy_header(ScalarType scalar, const std::vector<std::size_t>& shape) {
  // With the 10 bytes before it, the data starts at 192: a multiple of 64, with room for any four sizes.
  constexpr unsigned char length = 182;
  const auto dictionary = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({},)}}",
                                      npy_code(scalar), fmt::join(shape, ", "));
  return std::string{"\x93NUMPY\x01"} + '\0' + static_cast<char>(length) + '\0' +
         fmt::format("{:<{}}\n", dictionary, length - 1);
}

std::string npy_code(ScalarType scalar) {
  return fmt::format("{}{}", is_floating(scalar) ? 'f' : is_signed(scalar) ? 'i' : 'u', size_of(scalar));
}

std::string npy_name(const std::string& code) {
  for (int index = 0; index <= static_cast<int>(ScalarType::f64); ++index) {
    const auto scalar = static_cast<ScalarType>(index);
    if (npy_code(scalar) != code) continue;
    return fmt::format("{}{}",
                       is_floating(scalar) ? "float"
                       : is_signed(scalar) ? "int"
                                           : "uint",
                       8 * size_of(scalar));
  }
  return code == "b1" ? "bool" : fmt::format("dtype '{}'", expr::excerpt(code));
}

}  // namespace clgauge
