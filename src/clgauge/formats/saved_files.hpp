#pragma once

#include <string>
#include <vector>

#include "clgauge/core/device_info.hpp"
#include "clgauge/results/comparison.hpp"

// Readers for the files that only a page reads back. Each throws InputError.

namespace clgauge {

enum class FileKind { run, tuning, comparison, trace, devices, check, explanation };

/// What is no JSON at all passes for a run, whose reader knows best what else it may be.
FileKind kind_of_file(const std::string& text, const std::string& file);

Comparison parse_comparison(const std::string& text, const std::string& file);
std::vector<DeviceInfo> parse_device_list(const std::string& text, const std::string& file);

}  // namespace clgauge
