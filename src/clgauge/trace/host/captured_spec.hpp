#pragma once

#include <filesystem>

#include "clgauge/source/includes.hpp"
#include "clgauge/trace/host/content_files.hpp"
#include "clgauge/trace/host/recording.hpp"

namespace clgauge {

/// The files that belong to a captured spec lie in a folder of its name.
struct CapturedFiles {
  std::filesystem::path own_folder() const { return std::filesystem::path(spec).replace_extension(); }
  std::filesystem::path source() const { return own_folder() / "source.cl"; }
  std::filesystem::path recipe() const { return own_folder() / "recipe.json"; }
  /// What a recipe makes of the spec, and of the source.
  std::filesystem::path recipe_spec() const { return own_folder() / "with-recipe.json"; }
  std::filesystem::path recipe_source() const { return own_folder() / "with-recipe.cl"; }

  Compilation compilation(const Recording::KernelLaunch& launch) const;

  std::filesystem::path spec;
};

/// Turns the layer's snapshot into a spec in `folder`. Throws InputError rather than replace a spec that was
/// edited.
CapturedFiles write_captured_spec(layer::Key key, const Recording::KernelLaunch& launch,
                                  const std::filesystem::path& snapshot, const std::filesystem::path& folder,
                                  ContentFiles& contents);

}  // namespace clgauge
