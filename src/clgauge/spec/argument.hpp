#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/spec/element.hpp"
#include "clgauge/spec/plan.hpp"

namespace clgauge {

/// One entry of `args`.
struct ArgumentSpec {
  /// All that needs no expression.
  ArgumentPlan outline;
  /// A buffer's or local memory's count, or an image's sizes, or an alias's offset if it has one.
  std::vector<Formula> extent;
  bool is_image = false;
  /// A scalar's value, or a constant fill.
  std::optional<ElementSpec> element;
  /// Low and high, or nothing.
  std::vector<Formula> range;
};

struct DataFile {
  std::string place;
  std::filesystem::path path;
};

/// Reads no file: it adds those that the argument names to `data_files`.
ArgumentSpec read_argument(const Field& field, const std::vector<std::string>& known,
                           const std::filesystem::path& folder, std::vector<DataFile>& data_files);

ArgumentPlan evaluate_argument(const ArgumentSpec& argument, const Settings& scope);

bool uses_any(const ArgumentSpec& argument, const std::vector<std::string>& names);

}  // namespace clgauge
