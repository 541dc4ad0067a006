#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <filesystem>

#include "clgauge/os/descriptor.hpp"

namespace clgauge::layer {

/// A queue of bytes from one traced process to the command. It is a mapped file: writing takes no system
/// call, the program sees no descriptor of ours, and a crash loses nothing that was written.
struct Ring {
  static constexpr std::size_t capacity = 2U << 20U;

  /// Comes before each record.
  struct Frame {
    /// The index in Record.
    std::uint32_t kind;
    std::uint32_t text_size;
  };

  void put(std::uint64_t& position, const void* from, std::size_t size) {
    const auto first = std::min(size, capacity - position % capacity);
    std::copy_n(static_cast<const char*>(from), first, &bytes[position % capacity]);
    std::copy_n(static_cast<const char*>(from) + first, size - first, bytes.data());
    position += size;
  }

  void get(std::uint64_t& position, void* into, std::size_t size) const {
    const auto first = std::min(size, capacity - position % capacity);
    std::copy_n(&bytes[position % capacity], first, static_cast<char*>(into));
    std::copy_n(bytes.data(), size - first, static_cast<char*>(into) + first);
    position += size;
  }

  alignas(64) std::atomic<std::uint64_t> written;
  alignas(64) std::atomic<std::uint64_t> read;
  /// One side has given up on the other.
  std::atomic<bool> abandoned;
  std::atomic<bool> process_is_exiting;
  alignas(64) std::array<char, capacity> bytes;
};

/// Null unless the file is one whole T.
template <class T>
T* map_shared(const std::filesystem::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  struct stat facts {};
  if (!file || ::fstat(file.number(), &facts) != 0 || facts.st_size != sizeof(T)) return nullptr;
  void* const memory =
      ::mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file.number(), 0);
  return memory == MAP_FAILED ? nullptr : static_cast<T*>(memory);
}

}  // namespace clgauge::layer
