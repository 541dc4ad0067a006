#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "clgauge/source/macros.hpp"

namespace clgauge {

/// What a string of build options tells the preprocessor.
struct CompilerOptions {
  /// Relative paths start from `base`.
  explicit CompilerOptions(std::string_view options, const std::filesystem::path& base = {});

  /// -I
  std::vector<std::filesystem::path> folders;
  /// -include, as written.
  std::vector<std::string> first_headers;
  /// -D, and null for -U.
  std::map<std::string, MacroDefinition> macros;
  /// The first of any other options that make the compiler read files.
  std::string unfollowed;
  /// The options to hand on once the includes are pasted.
  std::string for_driver;
};

/// Without the -D options for those names.
std::string options_without_macros(std::string_view options, const std::vector<std::string>& names);

/// The options that drivers take from the environment, and add to every build.
std::string options_from_environment();

}  // namespace clgauge
