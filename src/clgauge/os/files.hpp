#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace clgauge {

/// The file's bytes. Throws InputError if it cannot be read or is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// The file's text without a UTF-8 byte order mark. Throws InputError for NUL bytes, as in UTF-16.
std::string read_text(const std::filesystem::path& path, std::size_t max_bytes);

/// Throws InputError if write_file() would fail for a reason that can be known beforehand.
void require_writable(const std::filesystem::path& path);

/// Throws InputError if both name one file.
void require_not_an_input(const std::filesystem::path& out, const std::filesystem::path& input);

/// A pipe or a device, which cannot be replaced or read back.
bool is_stream(const std::filesystem::path& path);

/// Replaces the file in one step, so that a failure leaves the old one whole.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace clgauge
