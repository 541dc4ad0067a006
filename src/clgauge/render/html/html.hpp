#pragma once

#include "clgauge/render/html/content.hpp"

namespace clgauge::page {

/// One file that needs no other, and no network.
std::string page_as_html(const std::vector<Section>& sections);

struct ChartFile {
  /// "roofline.svg"
  std::string name;
  std::string svg;
};

/// Each has its own styles and background, so that it shows the same on any page.
std::vector<ChartFile> charts_as_files(const std::vector<Section>& sections);

}  // namespace clgauge::page
