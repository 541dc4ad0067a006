#pragma once

#include <filesystem>
#include <vector>

#include "clgauge/results/json.hpp"
#include "clgauge/results/tuning.hpp"

namespace clgauge {

inline constexpr int tune_format_version = 1;
inline constexpr std::size_t max_tune_file_bytes = 1U << 30U;
inline constexpr int max_tune_file_nesting = 16;

void to_json(Json& json, const TuningTrial& trial);
void from_json(const Json& json, TuningTrial& trial);

/// For each tuning, words for its device that tell it from the other boards among them.
std::vector<std::string> device_labels(const std::vector<Tuning>& tunings);

/// Throws InputError, with the place, for a file that is missing, damaged or of another kind.
std::vector<Tuning> read_tune_file(const std::filesystem::path& path);
/// The same for its text.
std::vector<Tuning> parse_tune_file(const std::string& text, const std::filesystem::path& path);

/// Replaces whatever the file holds.
void write_tune_file(const std::filesystem::path& path, const std::vector<const Tuning*>& tunings);

/// Of a file that is about to be updated, and so may be missing or empty.
std::vector<Tuning> tunings_already_in(const std::filesystem::path& path);
/// Throws InputError if update_tune_file() could not write there, or would destroy another kind of file.
void require_updatable(const std::filesystem::path& path, bool with_replays = false);
/// Puts `tunings` first, and keeps all that the file holds, except a tuning of the same work that is no
/// more complete than its successor.
void update_tune_file(const std::filesystem::path& path, const std::vector<Tuning>& tunings);

}  // namespace clgauge
