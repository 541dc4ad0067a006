#include "clgauge/trace/tuned_sizes.hpp"

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/core/files.hpp"
#include "clgauge/opencl/errors.hpp"
#include "clgauge/results/tune_file.hpp"
#include "clgauge/trace/captured_name.hpp"

namespace clgauge {
namespace {

std::string objection_to(const Tuning& tuning, const CapturedName& name) {
  const auto gave_other_output = [](const TuningTrial& trial) {
    return trial.measurement.status == Status::wrong_result ||
           trial.measurement.status == Status::out_of_bounds;
  };
  if (!tuning.fingerprint.starts_with(name.check) || !tuning.sizes.empty() ||
      (tuning.best && !tuning.best->parameters.empty())) {
    return "its spec was edited, so the tuning is not of the program's launch. Capture and tune it again";
  }
  if (!tuning.best || !tuning.best->measurement.ok()) return "tuning did not reproduce the captured output";
  if (std::ranges::any_of(tuning.trials, gave_other_output))
    return "in tuning, some local sizes did not reproduce the captured output";
  if (tuning.standard != Standard::expected_files || !tuning.best->measurement.verified)
    return "the captured launch changed no memory, so tuning had no output to reproduce";
  if (tuning.interrupted) return "its tuning was interrupted. Run clgauge tune again to finish it";
  return {};
}

}  // namespace

TunedSizes::TunedSizes(const std::filesystem::path& file) {
  for (const auto& tuning : read_tune_file(file)) {
    const auto name = CapturedName::parse(tuning.kernel, tuning.name);
    if (!name) continue;
    const layer::TunedSize size{name->launch, layer::key_of(tuning.device.name),
                                tuning.best ? tuning.best->local : Extent()};
    // The file has the newest first.
    const bool is_outdated = std::ranges::any_of(entries_, [&](const Entry& newer) {
      return newer.size.launch == size.launch && newer.size.device == size.device;
    });
    if (!is_outdated)
      entries_.push_back({tuning.kernel, tuning.device.name, size, objection_to(tuning, *name)});
  }
  if (!entries_.empty()) return;
  throw InputError(
      file.string() +
      ": has no tuning of a captured launch. Tune the specs that clgauge trace --capture writes, and "
      "keep their names.");
}

void TunedSizes::give_orders(const Spool& spool) const {
  std::string plan;
  for (const auto& entry : entries_) {
    if (entry.objection.empty()) plan.append(reinterpret_cast<const char*>(&entry.size), sizeof entry.size);
  }
  write_file(spool.folder() / layer::plan_file, plan);
}

std::string TunedSizes::why_untouched(layer::Key key, const std::string& kernel,
                                      const std::string& device) const {
  std::string reason = "the tune file does not have it";
  if (std::ranges::count(entries_, kernel, &Entry::kernel) > 0)
    reason = "it was tuned with another source, other options or other sizes";
  for (const auto& entry : entries_) {
    if (entry.size.launch != key) continue;
    if (entry.device == device)
      return entry.objection.empty() ? "its own local size is the fastest" : entry.objection;
    reason = "it was tuned on another device, " + entry.device;
  }
  return reason;
}

std::vector<TraceSummary::Change> TunedSizes::outcomes(const Recording& recording) const {
  using enum layer::NoteRecord::Topic;
  std::vector<TraceSummary::Change> changes;
  for (const auto& [key, launch] : recording.launches()) {
    TraceSummary::Change change{launch.kernel, launch.shape, launch.tuned_calls, launch.tuned_local};
    if (const auto code = launch.note(refused)) {
      change.reason = "the driver refused the tuned size with " + error_name(std::stoi(*code));
    } else if (launch.tuned_calls == 0) {
      change.reason =
          launch.note(keeps_local_size)
              .value_or(why_untouched(key, launch.kernel, recording.devices.at(launch.device).name));
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace clgauge
