#include "clgauge/measure/memory_commands.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace clgauge {
namespace {

constexpr std::array poison_pattern{std::byte{0xF5}, std::byte{0x7F}};
constexpr std::array<std::size_t, 3> image_origin{};

// A fill must be whole patterns, so an odd size gets the first byte alone.
std::size_t poison_period(std::size_t size) { return size % 2 == 0 ? 2 : 1; }

std::vector<std::byte> poison_bytes(std::size_t size) {
  std::vector<std::byte> bytes(size);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = poison_pattern[i % poison_period(size)];
  return bytes;
}

bool is_buffer(const cl::Memory& memory) { return memory.getInfo<CL_MEM_TYPE>() == CL_MEM_OBJECT_BUFFER; }
cl::Buffer as_buffer(const cl::Memory& memory) { return cl::Buffer(memory(), true); }
// CLHPP's base class cannot be made; the calls that we use are the same for every kind of image.
cl::Image2D as_image(const cl::Memory& memory) { return cl::Image2D(memory(), true); }

cl_image_desc image_description(const cl::Memory& memory) {
  const auto image = as_image(memory);
  cl_image_desc description{};
  description.image_type = memory.getInfo<CL_MEM_TYPE>();
  if (description.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) description.image_type = CL_MEM_OBJECT_IMAGE1D;
  description.image_width = image.getImageInfo<CL_IMAGE_WIDTH>();
  description.image_height = image.getImageInfo<CL_IMAGE_HEIGHT>();
  description.image_depth = image.getImageInfo<CL_IMAGE_DEPTH>();
  description.image_array_size = image.getImageInfo<CL_IMAGE_ARRAY_SIZE>();
  return description;
}

std::array<std::size_t, 3> image_region(const cl::Memory& memory) {
  const auto image = image_description(memory);
  const bool array_of_lines = image.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const auto rows = array_of_lines ? image.image_array_size : image.image_height;
  const auto slices = array_of_lines ? 1 : std::max(image.image_depth, image.image_array_size);
  return {image.image_width, std::max<std::size_t>(rows, 1), std::max<std::size_t>(slices, 1)};
}

}  // namespace

std::size_t content_size(const cl::Memory& memory) {
  if (is_buffer(memory)) return memory.getInfo<CL_MEM_SIZE>();
  const auto [width, rows, slices] = image_region(memory);
  return width * rows * slices * as_image(memory).getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
}

cl::Memory allocate_like(const Session& session, const cl::Memory& memory) {
  return checked([&]() -> cl::Memory {
    if (is_buffer(memory)) return cl::Buffer(session.context(), CL_MEM_READ_WRITE, content_size(memory));
    const auto format = as_image(memory).getImageInfo<CL_IMAGE_FORMAT>();
    const auto description = image_description(memory);
    cl_int code = CL_SUCCESS;
    cl::Memory twin(
        clCreateImage(session.context()(), CL_MEM_READ_WRITE, &format, &description, nullptr, &code), false);
    if (code != CL_SUCCESS) throw OpenClError(code, "clCreateImage");
    return twin;
  });
}

void copy_memory(const Session& session, const cl::Memory& from, const cl::Memory& to) {
  checked([&] {
    return is_buffer(from)
               ? session.queue().enqueueCopyBuffer(as_buffer(from), as_buffer(to), 0, 0, content_size(from))
               : session.queue().enqueueCopyImage(as_image(from), as_image(to), image_origin, image_origin,
                                                  image_region(from));
  });
}

void copy_buffer_part(const Session& session, const cl::Memory& from, const cl::Memory& to,
                      std::size_t offset, std::size_t bytes) {
  checked([&] {
    return session.queue().enqueueCopyBuffer(as_buffer(from), as_buffer(to), offset, offset, bytes);
  });
}

void write_memory(const Session& session, const cl::Memory& memory, std::span<const std::byte> content) {
  checked([&] {
    return is_buffer(memory) ? session.queue().enqueueWriteBuffer(as_buffer(memory), CL_TRUE, 0,
                                                                  content.size(), content.data())
                             : session.queue().enqueueWriteImage(as_image(memory), CL_TRUE, image_origin,
                                                                 image_region(memory), 0, 0, content.data());
  });
}

void read_memory(const Session& session, const cl::Memory& memory, std::span<std::byte> content) {
  checked([&] {
    return is_buffer(memory) ? session.queue().enqueueReadBuffer(as_buffer(memory), CL_TRUE, 0,
                                                                 content.size(), content.data())
                             : session.queue().enqueueReadImage(as_image(memory), CL_TRUE, image_origin,
                                                                image_region(memory), 0, 0, content.data());
  });
}

void poison_memory(const Session& session, const cl::Memory& memory) {
  const auto size = content_size(memory);
  if (is_buffer(memory)) {
    // A CPU's driver stores one pattern at a time, while a GPU's may be quick only with a short one.
    const auto length = std::gcd<std::size_t>(size, session.info().type == DeviceType::cpu ? 64 : 2);
    const auto code = clEnqueueFillBuffer(session.queue()(), memory(), poison_bytes(length).data(), length, 0,
                                          size, 0, nullptr, nullptr);
    if (code != CL_SUCCESS) throw OpenClError(code, "clEnqueueFillBuffer");
    return;
  }
  write_memory(session, memory, poison_bytes(size));
}

std::byte poison_byte(std::size_t offset, std::size_t size) {
  return poison_pattern[offset % poison_period(size)];
}

bool is_poison_at(std::span<const std::byte> content, std::size_t offset, std::size_t length) {
  const auto period = poison_period(content.size());
  for (auto i = offset; i < offset + length; ++i) {
    if (content[i] != poison_pattern[i & (period - 1)]) return false;
  }
  return true;
}

}  // namespace clgauge
