#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>

namespace clgauge {

/// Valid JSON from what Google Benchmark writes: bare NaN and Infinity become null, and decimal commas,
/// control characters and the unescaped backslashes of 1.4 are mended. Every line keeps its number.
std::string mend_benchmark_json(std::string_view text);

/// Throws RunFileError if `text` is plainly something else: empty, UTF-16, a console table or CSV.
void require_benchmark_json(std::string_view text, const std::string& file);

/// For a parser that stopped after `position` bytes.
[[noreturn]] void throw_malformed_run(std::string_view text, const std::string& file, std::size_t position,
                                      const std::exception& error);

}  // namespace clgauge
