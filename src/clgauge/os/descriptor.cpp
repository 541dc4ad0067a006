#include "clgauge/os/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "clgauge/core/error.hpp"

namespace clgauge {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

bool Descriptor::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto written = TEMP_FAILURE_RETRY(::write(number_, bytes.data(), bytes.size()));
    if (written < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

long Descriptor::read_some(std::string& into) const {
  std::array<char, 65536> block;
  const auto length = TEMP_FAILURE_RETRY(::read(number_, block.data(), block.size()));
  if (length > 0) into.append(block.data(), static_cast<std::size_t>(length));
  return length;
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot make a pipe: " + last_system_error());
  reading = Descriptor(ends[0]);
  writing = Descriptor(ends[1]);
}

Descriptor open_file(const std::filesystem::path& path, int flags) {
  return Descriptor(::open(path.c_str(), flags | O_CLOEXEC, 0666));
}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace clgauge
