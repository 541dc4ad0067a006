#include "clgauge/trace/host/applied_tunings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/formats/tune_file.hpp"
#include "clgauge/opencl/errors.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/trace/host/captured_name.hpp"
#include "clgauge/trace/host/usable_winner.hpp"

namespace clgauge {
namespace {

bool is_edited(const Tuning& tuning, const CapturedName& name) {
  return !tuning.fingerprint.starts_with(name.check) || !tuning.sizes.empty() ||
         (tuning.best && !tuning.best->parameters.empty());
}

/// Whether it shows that the launch can be tuned, or that it cannot.
bool is_conclusive(const Tuning& tuning, const CapturedName& name) {
  if (tuning.in_program) return true;
  return !is_edited(tuning, name) &&
         ((tuning.best && !tuning.interrupted) || std::ranges::any_of(tuning.trials, gave_other_output));
}

InProgram change_in(const Tuning& tuning, const CapturedName& name, bool allows_past_limit) {
  if (tuning.in_program) return *tuning.in_program;
  if (is_edited(tuning, name)) {
    return {
        "its spec was edited, so the tuning is not of the program's launch. Capture and tune it again, or "
        "give a recipe to clgauge tune -- PROGRAM"};
  }
  if (tuning.interrupted && !is_conclusive(tuning, name))
    return {"its tuning was interrupted. Run clgauge tune again to finish it"};
  const auto [trial, objection] = usable_winner(tuning, false, allows_past_limit);
  return {.objection = objection, .local = trial != nullptr ? trial->local : Extent()};
}

layer::PlannedChange planned_change(layer::Key launch, const DeviceIdentity& device,
                                    const InProgram& change) {
  layer::PlannedChange planned{{launch, change.objection.empty(), change.local}, device};
  if (change.recipe.empty()) return planned;
  planned.geometry.global = change.global;
  planned.macros = build_options(change.parameters);
  for (const auto& [name, kind, likeness, replacement] : change.arguments) {
    planned.arguments.push_back({static_cast<layer::ArgumentRule::Kind>(kind), !likeness,
                                 likeness.value_or(0), replacement.has_value(), replacement.value_or(0)});
  }
  return planned;
}

std::string other_argument_reason(const InProgram::Argument& argument) {
  return fmt::format("the argument '{}' was not as in the launch that was verified.{}", argument.name,
                     argument.kind == InProgram::Argument::Kind::value
                         ? R"( If any value will do, list it in the recipe's "may_differ")"
                         : "");
}

}  // namespace

AppliedTunings::AppliedTunings(const std::vector<Tuning>& tunings, bool allows_past_limit) {
  for (const auto& tuning : tunings) {
    const auto name = CapturedName::parse(tuning.kernel, tuning.name);
    if (!name) continue;
    const Entry entry{identity_of(tuning.device), change_in(tuning, *name, allows_past_limit),
                      is_conclusive(tuning, *name)};
    auto& entries = entries_[name->launch];
    const auto newer = std::ranges::find_if(
        entries, [&](const Entry& one) { return compare_devices(one.device, entry.device).is_same_board(); });
    if (newer == entries.end()) {
      entries.push_back(entry);
    } else if (entry.is_conclusive && !newer->is_conclusive) {
      *newer = entry;
    }
    kernels_[tuning.kernel] |= !entry.change.recipe.empty();
    found_no_gain_ &= tuning.in_program && !entry.change.objection.empty();
  }
}

AppliedTunings AppliedTunings::from_file(const std::filesystem::path& file, bool allows_past_limit) {
  AppliedTunings applied(read_tune_file(file), allows_past_limit);
  if (!applied.entries_.empty()) return applied;
  throw InputError(file.string() +
                   ": has no tuning of a captured launch. Make it with clgauge tune -- PROGRAM, or tune the "
                   "specs that clgauge trace --capture writes, and keep their names.");
}

void AppliedTunings::write_plan(const SharedFolder& shared_folder) const {
  std::string plan;
  for (const auto& [launch, entries] : entries_) {
    for (const auto& entry : entries) append_change(plan, planned_change(launch, entry.device, entry.change));
  }
  write_file(shared_folder.path() / layer::plan_file, plan);
}

const AppliedTunings::Entry* AppliedTunings::entry_for(layer::Key launch,
                                                       const DeviceIdentity& device) const {
  const auto entries = entries_.find(launch);
  return entries == entries_.end() ? nullptr : closest_to(device, entries->second);
}

std::string AppliedTunings::why_untouched(layer::Key key, const Recording::KernelLaunch& launch) const {
  using enum layer::NoteRecord::Topic;
  const auto* const entry = entry_for(key, launch.identity);
  if (const auto code = launch.note(refused)) {
    return fmt::format("the driver refused the tuned {} with {}", launch.was_rebuilt ? "kernel" : "size",
                       error_name(std::stoi(*code)));
  }
  if (const auto index = launch.note(other_argument); index && entry != nullptr)
    return other_argument_reason(entry->change.arguments.at(std::stoul(*index)));
  if (launch.tuned_calls > 0) return {};
  const auto kernel = kernels_.find(launch.kernel);
  if (launch.note(keeps_local_size) && (kernel == kernels_.end() || !kernel->second))
    return *launch.note(keeps_local_size);
  if (kernel == kernels_.end()) return "the tune file does not have it";
  if (!entries_.contains(key)) return "it was tuned with another source, other options or other sizes";
  if (entry == nullptr)
    return "it was tuned on another device, " + entries_.at(key).front().device.full_name();
  if (!entry->change.objection.empty()) return entry->change.objection;
  return launch.was_rebuilt ? "it was only launched from a callback, where a build could hang"
                            : "its own local size is the fastest";
}

std::set<std::string> AppliedTunings::warnings(const Recording& recording) const {
  std::set<std::string> sentences;
  for (const auto& [key, launch] : recording.launches()) {
    if (launch.note(layer::NoteRecord::Topic::keeps_local_size) && !launch.was_rebuilt) continue;
    for (const auto device_key : launch.devices) {
      const auto& device = recording.devices.at(device_key).identity;
      const auto* const entry = entry_for(key, device);
      if (entry == nullptr || !entry->change.objection.empty()) continue;
      const auto devices = compare_devices(entry->device, device);
      if (!devices.is_same())
        sentences.insert(fmt::format("--apply: {} was tuned {}. Tune it here for the best time.",
                                     launch.kernel, devices.phrase()));
    }
  }
  return sentences;
}

std::vector<TraceSummary::Change> AppliedTunings::outcomes(const Recording& recording) const {
  std::vector<TraceSummary::Change> changes;
  for (const auto& [key, launch] : recording.launches()) {
    auto& change =
        changes.emplace_back(TraceSummary::Change{key, launch.kernel, launch.shape, launch.tuned_calls,
                                                  launch.tuned_local, why_untouched(key, launch)});
    const auto* const entry = entry_for(key, launch.identity);
    if (entry == nullptr || launch.tuned_calls == 0) continue;
    change.tuned_global = entry->change.recipe.empty() ? launch.shape.global : entry->change.global;
    change.parameters = entry->change.parameters;
  }
  return changes;
}

}  // namespace clgauge
