#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "clgauge/render/html/content.hpp"
#include "clgauge/results/criteria.hpp"

namespace clgauge::page {

struct PageOptions {
  /// The benchmarks and tunings to show, as in a shell. A device's profile is always whole.
  std::string filter = "*";
  /// The least shift in a folder's trends.
  double threshold = default_threshold;
};

/// At least one. Throws InputError.
std::vector<Section> sections_for(const std::vector<std::filesystem::path>& inputs,
                                  const PageOptions& options);

}  // namespace clgauge::page
