#include "clgauge/trace/host/capture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/opencl/grid.hpp"
#include "clgauge/opencl/program_cache.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/source/tunable_macros.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/trace/host/captured_spec.hpp"
#include "clgauge/trace/host/recipe_draft.hpp"
#include "clgauge/trace/host/traced_program.hpp"

namespace clgauge {
namespace {

/// Of the time of all kernels.
constexpr double least_hot_share = 0.01;
constexpr const char* capture_remedy = "Give --capture a folder that can be written.";

std::filesystem::path made_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw InputError(
        fmt::format("{}: cannot be made: {}. {}", folder.string(), error.message(), capture_remedy));
  return folder;
}

}  // namespace

std::vector<layer::Key> hot_launch_keys(const Recording::Launches& launches) {
  double all = 0;
  for (const auto& [key, launch] : launches) all += static_cast<double>(launch.time);
  std::vector<layer::Key> keys;
  for (const auto& [key, launch] : launches) {
    if (static_cast<double>(launch.time) >= least_hot_share * all) keys.push_back(key);
  }
  return keys;
}

Capture::Capture(const TraceOptions& options, const SharedFolder& shared_folder)
    : folder_(made_folder(options.capture)),
      wanted_(options.kernels),
      known_hot_(options.launches),
      snapshots_(folder_, capture_remedy),
      contents_(snapshots_.path(), folder_) {
  std::filesystem::create_directory_symlink(snapshots_.path(), shared_folder.path() / layer::snapshot_folder);
  write_file(shared_folder.path() / layer::wanted_file,
             fmt::format("{}\n{}", fmt::join(wanted_, "\n"), fmt::join(known_hot_, "\n")));
  const auto budget = static_cast<std::int64_t>(options.capture_limit);
  write_file(shared_folder.path() / layer::budget_file,
             {reinterpret_cast<const char*>(&budget), sizeof budget});
}

TraceSummary::Captured Capture::write_spec(layer::Key key, const Recording::KernelLaunch& launch,
                                           bool is_hot) {
  using enum layer::NoteRecord::Topic;
  TraceSummary::Captured outcome{key, launch.kernel, launch.shape};
  const auto& [global, offset, local] = launch.shape;
  const auto why_stays = launch.note(keeps_local_size);
  if (global.empty()) {
    outcome.reason = "it ran in more shapes than are told apart";
  } else if (!launch.note(captured) && launch.note(not_captured)) {
    outcome.reason = *launch.note(not_captured);
  } else if (!is_hot) {
    outcome.reason = "a launch with under 1% of the kernels' time. To capture it, name it with --kernel";
  } else if (!launch.note(captured)) {
    outcome.reason = "it was one of many shapes and seldom came back, or the program ended in it";
  } else if (why_stays && !local.empty() && padded(global, local) != global &&
             !allows_non_uniform_groups(*launch.note(captured))) {
    outcome.reason = "its local size matters, and does not divide its global size, which needs -cl-std=CL2.0";
  } else {
    try {
      const auto files =
          write_captured_spec(key, launch, snapshots_.path() / std::to_string(key), folder_, contents_);
      const auto compilation = files.compilation(launch);
      outcome.macros = integer_macros_of(compilation, launch.kernel);
      if (!std::filesystem::exists(files.recipe()))
        write_file(files.recipe(), recipe_draft(launch, compilation, outcome.macros));
      outcome.spec = files.spec;
      outcome.reason = why_stays.value_or("");
    } catch (const std::exception& error) {
      outcome.reason = cause_of(error);
    }
  }
  return outcome;
}

void Capture::write_specs(const Recording& recording, TraceSummary& summary) {
  const auto launches = recording.launches();
  const auto hot = known_hot_.empty() ? hot_launch_keys(launches) : known_hot_;
  std::vector<std::string> names;
  for (const auto& [key, launch] : launches) {
    if (std::ranges::count(names, launch.kernel) == 0) names.push_back(launch.kernel);
  }
  for (const auto& name : wanted_) {
    if (!names.empty() && std::ranges::count(names, name) == 0)
      summary.warnings.push_back(
          fmt::format("--kernel: '{}' was never launched. {}", name, suggest(name, names)));
  }
  auto& outcomes = summary.captures.emplace();
  for (const auto& [key, launch] : launches) {
    if (!wanted_.empty() && std::ranges::count(wanted_, launch.kernel) == 0) continue;
    const bool is_hot = !wanted_.empty() || std::ranges::count(hot, key) > 0;
    outcomes.push_back(write_spec(key, launch, is_hot));
    if (outcomes.back().spec.empty() || !summary.tune_command.empty()) continue;
    summary.tune_command = fmt::format("clgauge tune {}*.json --out tuned.json --device {}",
                                       shell_word(folder_ / ""), shell_word(launch.identity.full_name()));
  }
  contents_.remove_unused();
}

}  // namespace clgauge
