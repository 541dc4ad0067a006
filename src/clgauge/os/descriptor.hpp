#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace clgauge {

/// Owns a POSIX file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  /// False, with errno set, if not every byte was written.
  bool write_all(std::string_view bytes) const;
  /// Appends what one read gives, and returns its length: 0 at the end, negative on an error.
  long read_some(std::string& into) const;

 private:
  int number_;
};

/// Throws Error if there is none to be had.
struct Pipe {
  Pipe();
  Descriptor reading;
  Descriptor writing;
};

/// With the flags of open(). Children do not inherit it. Not open, with errno set, if that fails.
Descriptor open_file(const std::filesystem::path& path, int flags);

/// errno in words.
std::string last_system_error();

}  // namespace clgauge
