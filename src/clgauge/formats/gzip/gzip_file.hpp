#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clgauge {

/// Throws InputError. `kind` completes "is over the limit of 1 GiB for ...", with the remedy.
std::string read_plain_or_gzip(const std::filesystem::path& path, std::size_t max_bytes,
                               std::string_view kind);

}  // namespace clgauge
