#include "clgauge/trace/layer/contents.hpp"

#include <cmath>

#include "clgauge/core/error.hpp"
#include "clgauge/core/scalars.hpp"

namespace clgauge::layer {
namespace {

constexpr std::size_t piece_bytes = 16U << 20U;
/// A smaller buffer costs little as a file, which is easier to look at.
constexpr std::size_t least_uniform_bytes = 1U << 20U;

void require_success(cl_int code) {
  if (code != CL_SUCCESS) throw Error("reading its memory failed with error " + std::to_string(code));
}

/// Through a buffer of our own, since the program's may forbid the host to read it.
void read_part(const Queue& queue, const MemoryPart& part, const Extent& image,
               const std::function<void(std::string_view)>& take) {
  if (part.bytes == 0) return;
  std::string piece(image.empty() ? std::min(part.bytes, piece_bytes) : part.bytes, '\0');
  cl_int code = CL_SUCCESS;
  const std::unique_ptr<_cl_mem, cl_int (*)(cl_mem)> staging(
      driver.clCreateBuffer(queue.context(), CL_MEM_READ_WRITE, piece.size(), nullptr, &code),
      driver.clReleaseMemObject);
  require_success(code);
  for (std::size_t done = 0; done < part.bytes; done += piece.size()) {
    const auto size = std::min(piece.size(), part.bytes - done);
    const std::array<size_t, 3> corner{};
    const std::array region{image[0], image[1], image[2]};
    require_success(image.empty()
                        ? driver.clEnqueueCopyBuffer(queue.handle, part.memory, staging.get(),
                                                     part.offset + done, 0, size, 0, nullptr, nullptr)
                        : driver.clEnqueueCopyImageToBuffer(queue.handle, part.memory, staging.get(),
                                                            corner.data(), region.data(), 0, 0, nullptr,
                                                            nullptr));
    require_success(driver.clFinish(queue.handle));
    require_success(driver.clEnqueueReadBuffer(queue.handle, staging.get(), CL_TRUE, 0, size, piece.data(), 0,
                                               nullptr, nullptr));
    take({piece.data(), size});
  }
}

/// Nothing unless a spec can give it exactly as a number.
std::optional<double> as_plain_number(std::string_view bytes, ScalarType scalar) {
  constexpr double largest_exact_integer = 0x1p53;
  const double value = visit_scalar(scalar, [&]<class T>(T) {
    return static_cast<double>(load_scalar<T>(std::as_bytes(std::span(bytes)), 0));
  });
  const bool is_plain = std::abs(value) < largest_exact_integer && (value != 0 || !std::signbit(value));
  return is_plain ? std::optional(value) : std::nullopt;
}

}  // namespace

bool has_content(const CapturedArgument& argument) {
  return argument.record.kind == ArgumentRecord::Kind::buffer ||
         argument.record.kind == ArgumentRecord::Kind::image;
}

void wait_for_device(const Queue& queue, std::span<const cl_event> wait_list) {
  if (!wait_list.empty())
    require_success(driver.clWaitForEvents(static_cast<cl_uint>(wait_list.size()), wait_list.data()));
  require_success(driver.clFinish(queue.handle));
}

void read_content(const Queue& queue, const CapturedArgument& argument,
                  const std::function<void(std::string_view)>& take) {
  for (const auto& part : argument.parts) read_part(queue, part, argument.record.image, take);
}

Content identify_content(const Queue& queue, const CapturedArgument& argument) {
  const auto& record = argument.record;
  const auto width = size_of(record.type.scalar);
  Content content{key_with(key_of(to_string(record.type)), record.image)};
  bool is_uniform = record.image.empty() && record.bytes >= least_uniform_bytes && record.type.lanes != 3 &&
                    record.bytes % record.type.size() == 0;
  std::string first;
  read_content(queue, argument, [&](std::string_view piece) {
    // key_of() takes a second for each gigabyte.
    content.key = key_with(content.key, std::hash<std::string_view>()(piece));
    if (first.empty()) first = piece.substr(0, width);
    is_uniform = is_uniform && piece.size() % width == 0 && piece.starts_with(first) &&
                 piece.starts_with(piece.substr(width));
  });
  if (const auto number = is_uniform ? as_plain_number(first, record.type.scalar) : std::nullopt) {
    content.is_uniform = true;
    content.value = *number;
  }
  return content;
}

}  // namespace clgauge::layer
