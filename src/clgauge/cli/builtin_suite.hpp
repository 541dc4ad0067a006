#pragma once

#include "clgauge/fixture/flags.hpp"

namespace clgauge {

/// `flags` has been parsed into `options`.
int run_builtin_suite(const CLI::App& flags, RunOptions options, bool full);

}  // namespace clgauge
