#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "clgauge/trace/wire/records.hpp"

namespace clgauge {

/// The folder `data` beside captured specs. A file is named after its content, so specs share it, and a later
/// capture cannot change it under them.
class ContentFiles {
 public:
  ContentFiles(std::filesystem::path snapshots, std::filesystem::path specs)
      : snapshots_(std::move(snapshots)), specs_(std::move(specs)) {}

  /// Turns the layer's file into numpy's. Returns its path from the specs' folder. Throws InputError.
  std::string save(const layer::ArgumentRecord& argument, const layer::Content& content);

  /// For the data files of a spec that is being replaced.
  void note_replaced(const std::vector<std::filesystem::path>& files);
  /// Removes those of them that no JSON file in or below the specs' folder names.
  void remove_unused() const;

 private:
  std::filesystem::path snapshots_;
  std::filesystem::path specs_;
  std::set<layer::Key> saved_;
  std::set<std::filesystem::path> replaced_;
};

/// Zeros complete a last element that the buffer cuts short.
std::size_t captured_element_count(const layer::ArgumentRecord& argument);

}  // namespace clgauge
