#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "clgauge/opencl/session.hpp"

namespace clgauge {
namespace detail {

/// The part of Buffer that does not depend on the element type.
class BufferStorage {
 public:
  BufferStorage(const Session& session, std::size_t count, std::size_t element_size, SourceLocation where);
  BufferStorage(const BufferStorage&) = delete;
  BufferStorage& operator=(const BufferStorage&) = delete;
  ~BufferStorage();

  void attach_host(void* host, std::shared_ptr<void> owner);
  void* host() const { return host_; }
  const cl::Buffer& handle() const { return handle_; }
  std::size_t count() const { return count_; }

  cl::Event write(const void* from, std::size_t first, std::size_t count, bool wait, SourceLocation where);
  cl::Event read(void* into, std::size_t first, std::size_t count, bool wait, SourceLocation where);
  cl::Event fill(const void* element, SourceLocation where);

 private:
  void require_span(const void* host, std::size_t first, std::size_t count, SourceLocation where) const;

  cl::CommandQueue queue_;
  cl::Buffer handle_;
  std::size_t count_;
  std::size_t element_size_;
  void* host_ = nullptr;
  std::shared_ptr<void> host_owner_;
  cl::Event last_transfer_;
};

}  // namespace detail

/// Device memory counted in elements, with an owned, a borrowed or no host copy. Copies of a Buffer are the
/// same buffer. The last one to go waits for unfinished transfers, so none outlives the host memory it uses.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);
  using Where = SourceLocation;

 public:
  /// Uninitialised, with no host copy.
  Buffer(const Session& session, std::size_t count, Where where = Where())
      : storage_(std::make_shared<detail::BufferStorage>(session, count, sizeof(T), where)) {}

  /// Keeps `values` as the host copy, and uploads them.
  Buffer(const Session& session, std::vector<T> values, Where where = Where())
      : Buffer(session, values.size(), where) {
    auto owner = std::make_shared<std::vector<T>>(std::move(values));
    storage_->attach_host(owner->data(), owner);
    upload(where);
  }

  /// So that {5} is one value, and not a count.
  Buffer(const Session& session, std::initializer_list<T> values, Where where = Where())
      : Buffer(session, std::vector<T>(values), where) {}

  /// Uses `values`, which must outlive the buffer, as the host copy, and uploads them.
  static Buffer borrow(const Session& session, std::span<T> values, Where where = Where()) {
    Buffer buffer(session, values.size(), where);
    buffer.storage_->attach_host(values.data(), nullptr);
    buffer.upload(where);
    return buffer;
  }

  std::size_t size() const { return storage_->count(); }
  std::size_t size_bytes() const { return size() * sizeof(T); }
  const cl::Buffer& handle() const { return storage_->handle(); }
  /// Empty if there is no host copy.
  std::span<T> host() const { return {static_cast<T*>(storage_->host()), storage_->host() ? size() : 0}; }

  // Between the host copy and the device.
  cl::Event upload(Where where = Where()) const {
    return storage_->write(host().data(), 0, size(), true, where);
  }
  cl::Event download(Where where = Where()) const {
    return storage_->read(host().data(), 0, size(), true, where);
  }
  cl::Event upload_async(Where where = Where()) const {
    return storage_->write(host().data(), 0, size(), false, where);
  }
  cl::Event download_async(Where where = Where()) const {
    return storage_->read(host().data(), 0, size(), false, where);
  }

  // Between any host memory and the elements from `first` on. That memory must outlive the transfer.
  cl::Event write(std::span<const T> from, std::size_t first = 0, Where where = Where()) const {
    return storage_->write(from.data(), first, from.size(), true, where);
  }
  cl::Event read(std::span<T> into, std::size_t first = 0, Where where = Where()) const {
    return storage_->read(into.data(), first, into.size(), true, where);
  }
  cl::Event write_async(std::span<const T> from, std::size_t first = 0, Where where = Where()) const {
    return storage_->write(from.data(), first, from.size(), false, where);
  }
  cl::Event read_async(std::span<T> into, std::size_t first = 0, Where where = Where()) const {
    return storage_->read(into.data(), first, into.size(), false, where);
  }
  /// A temporary would be gone before the transfer.
  cl::Event write_async(std::vector<T>&& from, std::size_t first = 0) const = delete;

  /// What the device holds. The host copy stays as it is.
  std::vector<T> to_vector(Where where = Where()) const {
    std::vector<T> values(size());
    read(values, 0, where);
    return values;
  }

  cl::Event fill(const T& value, Where where = Where()) const { return storage_->fill(&value, where); }

 private:
  std::shared_ptr<detail::BufferStorage> storage_;
};

}  // namespace clgauge
