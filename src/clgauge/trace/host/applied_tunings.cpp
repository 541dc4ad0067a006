#include "clgauge/trace/host/tuned_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/formats/tune_file.hpp"
#include "clgauge/opencl/errors.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/trace/host/captured_name.hpp"
#include "clgauge/trace/wire/identity_text.hpp"

namespace clgauge {
namespace {

bool is_edited(const Tuning& tuning, const CapturedName& name) {
  return !tuning.fingerprint.starts_with(name.check) || !tuning.sizes.empty() ||
         (tuning.best && !tuning.best->parameters.empty());
}

bool gave_other_output(const TuningTrial& trial) {
  return trial.measurement.status == Status::wrong_result ||
         trial.measurement.status == Status::out_of_bounds;
}

/// Whether it shows that the launch can be tuned, or that it cannot.
bool is_conclusive(const Tuning& tuning, const CapturedName& name) {
  return !is_edited(tuning, name) &&
         ((tuning.best && !tuning.interrupted) || std::ranges::any_of(tuning.trials, gave_other_output));
}

std::string objection_to(const Tuning& tuning, const CapturedName& name) {
  if (is_edited(tuning, name))
    return "its spec was edited, so the tuning is not of the program's launch. Capture and tune it again";
  if (tuning.interrupted && !is_conclusive(tuning, name))
    return "its tuning was interrupted. Run clgauge tune again to finish it";
  if (!tuning.best || !tuning.best->measurement.ok()) return "tuning did not reproduce the captured output";
  if (std::ranges::any_of(tuning.trials, gave_other_output))
    return "in tuning, some local sizes did not reproduce the captured output";
  if (tuning.standard != Standard::expected_files || !tuning.best->measurement.verified)
    return "the captured launch changed no memory, so tuning had no output to reproduce";
  return {};
}

}  // namespace

TunedSizes::TunedSizes(const std::filesystem::path& file) {
  for (const auto& tuning : read_tune_file(file)) {
    const auto name = CapturedName::parse(tuning.kernel, tuning.name);
    if (!name) continue;
    const auto device = identity_of(tuning.device);
    auto& entries = entries_[name->launch];
    const Entry entry{device, tuning.best ? tuning.best->local : Extent(), objection_to(tuning, *name),
                      is_conclusive(tuning, *name)};
    // The file has the newest first.
    const auto newer = std::ranges::find_if(
        entries, [&](const Entry& one) { return compare_devices(one.device, device).is_same_board(); });
    if (newer == entries.end()) {
      entries.push_back(entry);
    } else if (entry.is_conclusive && !newer->is_conclusive) {
      *newer = entry;
    }
    kernels_.insert(tuning.kernel);
  }
  if (!entries_.empty()) return;
  throw InputError(
      file.string() +
      ": has no tuning of a captured launch. Tune the specs that clgauge trace --capture writes, and "
      "keep their names.");
}

void TunedSizes::write_plan(const SharedFolder& shared_folder) const {
  std::string plan;
  for (const auto& [launch, entries] : entries_) {
    for (const auto& entry : entries) {
      const auto device = layer::identity_as_text(entry.device);
      const layer::TunedSize size{launch, entry.local, entry.objection.empty(), device.size()};
      plan.append(reinterpret_cast<const char*>(&size), sizeof size).append(device);
    }
  }
  write_file(shared_folder.path() / layer::plan_file, plan);
}

std::string TunedSizes::why_untouched(layer::Key key, const std::string& kernel,
                                      const DeviceIdentity& device) const {
  const auto entries = entries_.find(key);
  if (entries == entries_.end()) {
    return kernels_.contains(kernel) ? "it was tuned with another source, other options or other sizes"
                                     : "the tune file does not have it";
  }
  const auto* const entry = closest_to(device, entries->second);
  if (entry == nullptr)
    return "it was tuned on another device, " + entries->second.front().device.full_name();
  return entry->objection.empty() ? "its own local size is the fastest" : entry->objection;
}

std::set<std::string> TunedSizes::warnings(const Recording& recording) const {
  std::set<std::string> sentences;
  for (const auto& [key, launch] : recording.launches()) {
    if (!entries_.contains(key) || launch.note(layer::NoteRecord::Topic::keeps_local_size)) continue;
    for (const auto device_key : launch.devices) {
      const auto& device = recording.devices.at(device_key).identity;
      const auto* const entry = closest_to(device, entries_.at(key));
      if (entry == nullptr || !entry->objection.empty()) continue;
      const auto devices = compare_devices(entry->device, device);
      if (!devices.is_same())
        sentences.insert(fmt::format("--apply: {} was tuned {}. Tune it here for the best time.",
                                     launch.kernel, devices.phrase()));
    }
  }
  return sentences;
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
              .value_or(why_untouched(key, launch.kernel, recording.devices.at(launch.device).identity));
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace clgauge
