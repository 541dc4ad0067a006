#pragma once

#include <string>
#include <vector>

namespace clgauge {

/// What must be said of a kernel file that has no spec.
struct KernelHints {
  /// Needed only if the file has several.
  std::string kernel{};
  std::string options{};
  /// Expressions, one for each dimension.
  std::vector<std::string> global{};
  std::vector<std::string> local{};
  bool pad = false;
  /// "NAME=VALUE": a scalar argument's value, a buffer's count, a size that `global` uses, or else a
  /// parameter.
  std::vector<std::string> assignments{};
};

}  // namespace clgauge
