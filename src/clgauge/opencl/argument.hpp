#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "clgauge/core/element_type.hpp"
#include "clgauge/opencl/buffer.hpp"

namespace clgauge {

/// One kernel argument. It holds a copy of a value, or a reference that keeps a memory object alive.
struct Argument {
  enum class Kind { value, buffer, image, sampler, local_memory };

  Argument() = default;
  Argument(cl::Buffer buffer) : kind(Kind::buffer), memory(std::move(buffer)) {}
  // NOLINTNEXTLINE(modernize-pass-by-value): cl::Image is a base class, which cannot be held by value.
  Argument(const cl::Image& image) : kind(Kind::image), memory(image) {}
  Argument(cl::Sampler object) : kind(Kind::sampler), sampler(std::move(object)) {}
  Argument(cl::LocalSpaceArg space) : kind(Kind::local_memory), local_bytes(space.size_) {}

  template <class T>
  Argument(const Buffer<T>& buffer)
      : kind(Kind::buffer), type(element_type_of<T>()), memory(buffer.handle()) {}

  /// A number, a vector like cl_float4, or a plain struct.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  Argument(const T& plain) : type(element_type_of<T>()) {
    static_assert(!std::is_pointer_v<T> && !std::is_array_v<T>,
                  "A kernel cannot use host memory: pass a Buffer.");
    const auto source = std::as_bytes(std::span(&plain, 1));
    bytes.assign(source.begin(), source.end());
  }

  Kind kind = Kind::value;
  /// Of the value, or of the elements, where it is known.
  std::optional<ElementType> type;
  std::vector<std::byte> bytes;
  cl::Memory memory;
  cl::Sampler sampler;
  std::size_t local_bytes = 0;
  std::size_t local_bytes_per_item = 0;
  bool output_only = false;
};

/// Marks a buffer or image that the kernel only writes. Measuring poisons it, and does not restore it.
inline Argument out(Argument memory) {
  memory.output_only = true;
  return memory;
}

/// Local memory of `count` elements.
template <class T>
Argument local_memory(std::size_t count) {
  Argument argument(cl::Local(count * sizeof(T)));
  argument.type = element_type_of<T>();
  return argument;
}

/// Local memory of `count` elements for each work-item, whatever the local size turns out to be.
template <class T>
Argument local_memory_per_item(std::size_t count = 1) {
  auto argument = local_memory<T>(0);
  argument.local_bytes_per_item = count * sizeof(T);
  return argument;
}

}  // namespace clgauge
