#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "clgauge/opencl/session.hpp"

namespace clgauge {

/// What the command line says of a kernel file that has no spec.
struct KernelHints {
  /// Needed only if the file has several.
  std::string kernel;
  std::string options;
  /// Expressions, one for each dimension.
  std::vector<std::string> global;
  std::vector<std::string> local;
  bool pad = false;
  /// "NAME=VALUE": a scalar argument's value, a buffer's count, a size that `global` uses, or else a
  /// parameter.
  std::vector<std::string> assignments;
};

/// What messages call it. It has no folder.
std::filesystem::path inferred_spec_name(const std::filesystem::path& file);

/// The text of a spec for the kernel, from its signature. Paths in it start from the working folder.
std::string infer_spec(const Session& session, const std::filesystem::path& file, const KernelHints& hints);

}  // namespace clgauge
