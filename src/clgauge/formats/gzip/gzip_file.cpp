#include "clgauge/formats/gzip/gzip_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <memory>

#include "clgauge/core/error.hpp"
#include "clgauge/os/descriptor.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {

std::string read_plain_or_gzip(const std::filesystem::path& path, std::size_t max_bytes,
                               std::string_view kind) {
  const auto refuse_over_limit = [&](std::uintmax_t bytes) {
    if (bytes <= max_bytes) return;
    throw InputError(
        fmt::format("{}: is over the limit of {} for {}.", path.string(), format_bytes(max_bytes), kind));
  };
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file)
    throw InputError(
        fmt::format("{}: cannot be read: {}. Check the path.", path.string(), last_system_error()));
  const auto size = std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0;
  refuse_over_limit(size);
  std::string text;
  text.reserve(size);
  std::array<char, 1U << 16U> block{};
  for (int length = 0; (length = gzread(file.get(), block.data(), block.size())) > 0;) {
    refuse_over_limit(text.size() + static_cast<std::size_t>(length));
    text.append(block.data(), static_cast<std::size_t>(length));
  }
  int error = Z_OK;
  const char* const cause = gzerror(file.get(), &error);
  if (error == Z_OK) return text;
  // zlib's message starts with the path.
  throw InputError(fmt::format("{}, after {} bytes: it is truncated or damaged. Fetch or write it again.",
                               cause, text.size()));
}

}  // namespace clgauge
