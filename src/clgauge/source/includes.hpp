#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "clgauge/core/source.hpp"

namespace clgauge {

inline constexpr std::size_t max_source_bytes = 16U << 20U;
inline constexpr std::size_t max_include_depth = 64;

/// What the driver's compiler is given.
struct Compilation {
  std::string text;
  std::string options;

  auto operator<=>(const Compilation&) const = default;
};

/// Pastes included files into the source, with #line marks. Drivers' caches miss edits to included files,
/// and drivers disagree on -I with a space in its path, so we do not leave the including to them.
/// Relative -I folders in `options` start from `base`.
Compilation inline_includes(const Source& source, std::string_view options,
                            const std::filesystem::path& base = {});

}  // namespace clgauge
