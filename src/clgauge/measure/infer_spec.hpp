#pragma once

#include <filesystem>
#include <string>

#include "clgauge/core/kernel_hints.hpp"
#include "clgauge/opencl/session.hpp"

namespace clgauge {

/// What messages call it. It has no folder.
std::filesystem::path inferred_spec_name(const std::filesystem::path& file);

/// The text of a spec for the kernel, from its signature. Paths in it start from the working folder.
std::string infer_spec(const Session& session, const std::filesystem::path& file, const KernelHints& hints);

}  // namespace clgauge
