#include "clgauge/opencl/buffer.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "clgauge/opencl/allocation.hpp"

namespace clgauge::detail {

BufferStorage::BufferStorage(const Session& session, std::size_t count, std::size_t element_size,
                             SourceLocation where)
    : queue_(session.queue()), count_(count), element_size_(element_size) {
  const auto bytes = allocation_size(session.info(), count, element_size, to_string(where));
  handle_ = checked([&] { return cl::Buffer(session.context(), CL_MEM_READ_WRITE, bytes); }, where);
}

// The queue is in order, so the last transfer's end is the end of all.
BufferStorage::~BufferStorage() {
  if (last_transfer_() != nullptr) clWaitForEvents(1, &last_transfer_());
}

void BufferStorage::attach_host(void* host, std::shared_ptr<void> owner) {
  host_ = host;
  host_owner_ = std::move(owner);
}

void BufferStorage::require_span(const void* host, std::size_t first, std::size_t count,
                                 SourceLocation where) const {
  if (count == 0 || first > count_ || count > count_ - first) {
    throw InputError(
        fmt::format("{}: cannot transfer {} elements from index {} in a buffer of {}. "
                    "Give a span that is not empty and fits.",
                    to_string(where), count, first, count_));
  }
  if (host == nullptr) {
    throw InputError(to_string(where) + ": the buffer has no host copy. Use read() or write() with a span.");
  }
}

cl::Event BufferStorage::write(const void* from, std::size_t first, std::size_t count, bool wait,
                               SourceLocation where) {
  require_span(from, first, count, where);
  return checked(
      [&] {
        queue_.enqueueWriteBuffer(handle_, wait ? CL_TRUE : CL_FALSE, first * element_size_,
                                  count * element_size_, from, nullptr, &last_transfer_);
        // A blocking write may return once the driver has its own copy.
        if (wait) last_transfer_.wait();
        return last_transfer_;
      },
      where);
}

cl::Event BufferStorage::read(void* into, std::size_t first, std::size_t count, bool wait,
                              SourceLocation where) {
  require_span(into, first, count, where);
  return checked(
      [&] {
        queue_.enqueueReadBuffer(handle_, wait ? CL_TRUE : CL_FALSE, first * element_size_,
                                 count * element_size_, into, nullptr, &last_transfer_);
        return last_transfer_;
      },
      where);
}

cl::Event BufferStorage::fill(const void* element, SourceLocation where) {
  const auto bytes = count_ * element_size_;
  // OpenCL fills only with patterns of 1, 2, 4, ... 128 bytes, and a struct may have any size.
  if (!std::has_single_bit(element_size_) || element_size_ > 128) {
    std::vector<std::byte> elements(bytes);
    for (std::size_t at = 0; at < bytes; at += element_size_)
      std::memcpy(&elements[at], element, element_size_);
    return write(elements.data(), 0, count_, true, where);
  }
  cl::Event event;
  const auto code =
      clEnqueueFillBuffer(queue_(), handle_(), element, element_size_, 0, bytes, 0, nullptr, &event());
  if (code != CL_SUCCESS) throw OpenClError(code, "clEnqueueFillBuffer", where);
  return event;
}

}  // namespace clgauge::detail
