#pragma once

#include <filesystem>
#include <optional>

#include "clgauge/trace/recording.hpp"

namespace clgauge {

/// A captured spec's name, which is all of it that a tune file keeps: "blur-LAUNCH-CHECK", in hexadecimal.
struct CapturedName {
  static std::optional<CapturedName> parse(const std::string& kernel, const std::string& name);
  std::string text(const std::string& kernel) const;

  layer::Key launch = 0;
  /// The start of the spec's fingerprint as it was written, which shows whether it has been edited.
  std::string check;
};

/// Turns the layer's snapshot into a spec in `folder`, with its files in a folder of the same name. Throws
/// InputError rather than replace a spec that was edited.
std::filesystem::path write_captured_spec(layer::Key key, const Recording::KernelLaunch& launch,
                                          const std::filesystem::path& snapshot,
                                          const std::filesystem::path& folder);

}  // namespace clgauge
