#pragma once

#include <filesystem>

#include "clgauge/trace/host/recording.hpp"

namespace clgauge {

/// Turns the layer's snapshot into a spec in `folder`, with its files in a folder of the same name. Throws
/// InputError rather than replace a spec that was edited.
std::filesystem::path write_captured_spec(layer::Key key, const Recording::KernelLaunch& launch,
                                          const std::filesystem::path& snapshot,
                                          const std::filesystem::path& folder);

}  // namespace clgauge
