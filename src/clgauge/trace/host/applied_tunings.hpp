#pragma once

#include "clgauge/results/trace_summary.hpp"
#include "clgauge/results/tuning.hpp"
#include "clgauge/trace/host/shared_folder.hpp"
#include "clgauge/trace/wire/plan.hpp"

namespace clgauge {

/// The command's side of --apply: the tunings of captured launches.
class AppliedTunings {
 public:
  /// `tunings` have the newest first. Those of other specs are passed over.
  AppliedTunings(const std::vector<Tuning>& tunings, bool allows_past_limit);
  /// Throws InputError, also for a file that has no such tuning.
  static AppliedTunings from_file(const std::filesystem::path& file, bool allows_past_limit);

  /// Whether `tune -- PROGRAM` made all of them, and kept none.
  bool found_no_gain() const { return found_no_gain_; }
  void write_plan(const SharedFolder& shared_folder) const;
  std::vector<TraceSummary::Change> outcomes(const Recording& recording) const;
  /// Of tunings that were used on another board, or with another driver.
  std::set<std::string> warnings(const Recording& recording) const;

 private:
  struct Entry {
    DeviceIdentity device;
    /// It has an objection unless it may be used.
    InProgram change;
    bool is_conclusive = false;
  };

  /// Null if the launch was not tuned on a device of that name.
  const Entry* entry_for(layer::Key launch, const DeviceIdentity& device) const;
  std::string why_untouched(layer::Key key, const Recording::KernelLaunch& launch) const;

  /// By launch, the newest first.
  std::map<layer::Key, std::vector<Entry>> entries_;
  /// Whether each kernel has a recipe.
  std::map<std::string, bool> kernels_;
  bool found_no_gain_ = true;
};

}  // namespace clgauge
