#pragma once

#include <string>
#include <vector>

#include "clgauge/core/settings.hpp"
#include "clgauge/source/includes.hpp"

// The macros of someone else's kernel, as parameters.

namespace clgauge {

/// The macros that have one value throughout, from a -D option or a #define: a number, or a single word.
Settings constant_macros(const Compilation& compilation);

/// The integers among those that the kernel's code may depend on.
Settings integer_macros_of(const Compilation& compilation, const std::string& kernel);

/// Without any -D option or #define for those names, so that -D options can give them. Lines keep their
/// numbers.
Compilation without_macros(const Compilation& compilation, const std::vector<std::string>& names);

}  // namespace clgauge
