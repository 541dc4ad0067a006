#pragma once

#include "clgauge/results/trace_summary.hpp"
#include "clgauge/trace/host/shared_folder.hpp"

namespace clgauge {

/// The command's side of --apply: the tunings of captured specs in a tune file.
class TunedSizes {
 public:
  /// Throws InputError, also for a file that has no such tuning.
  explicit TunedSizes(const std::filesystem::path& file);

  void write_plan(const SharedFolder& shared_folder) const;
  std::vector<TraceSummary::Change> outcomes(const Recording& recording) const;
  /// Of tunings that were used on another board, or with another driver.
  std::set<std::string> warnings(const Recording& recording) const;

 private:
  struct Entry {
    DeviceIdentity device;
    Extent local;
    /// Empty if the size may be used.
    std::string objection;
    bool is_conclusive = false;
  };

  std::string why_untouched(layer::Key key, const std::string& kernel, const DeviceIdentity& device) const;

  /// By launch, the newest first.
  std::map<layer::Key, std::vector<Entry>> entries_;
  std::set<std::string> kernels_;
};

}  // namespace clgauge
