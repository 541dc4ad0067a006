#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "clgauge/spec/field.hpp"

namespace clgauge {

/// The part of a spec that a capture cannot know: which macros may vary, and how the launch follows them.
class Recipe {
 public:
  /// Checks all that needs no launch. Throws InputError.
  Recipe(std::string text, std::string file, bool is_shipped);

  const std::string& file() const { return file_; }
  const std::string& text() const { return text_; }
  bool is_shipped() const { return is_shipped_; }
  bool is_for(const std::string& kernel) const;
  Field root(const DeviceNames* device = nullptr) const { return {document_, file_, device}; }

 private:
  std::string text_;
  std::string file_;
  JsonNode document_;
  bool is_shipped_;
};

/// The user's, and then those that come with clgauge. Throws InputError.
std::vector<Recipe> load_recipes(const std::vector<std::string>& files);

}  // namespace clgauge
