#pragma once

#include <string>

#include "clgauge/source/includes.hpp"

namespace clgauge {

/// Why the kernel's meaning may depend on its local size; empty if it cannot. One launch's output is no proof
/// of that, since other data may take other paths. So this reads all the code that the kernel might reach, in
/// every branch of the preprocessor, and errs towards finding a reason.
std::string find_group_dependence(const Compilation& compilation, const std::string& kernel);

}  // namespace clgauge
