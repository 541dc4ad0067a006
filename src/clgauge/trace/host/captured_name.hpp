#pragma once

#include <optional>
#include <string>

#include "clgauge/trace/wire/records.hpp"

namespace clgauge {

/// A captured spec's name, which is all of it that a tune file keeps: "blur-LAUNCH-CHECK", in hexadecimal.
struct CapturedName {
  static std::optional<CapturedName> parse(const std::string& kernel, const std::string& name);
  std::string text(const std::string& kernel) const;

  layer::Key launch = 0;
  /// The start of the spec's fingerprint as it was written, which shows whether it has been edited.
  std::string check;
};

}  // namespace clgauge
