#pragma once

#include "clgauge/trace/spool.hpp"
#include "clgauge/trace/summary.hpp"

namespace clgauge {

/// The command's side of --apply: the tunings of captured specs in a tune file.
class TunedSizes {
 public:
  /// Throws InputError, also for a file that has no such tuning.
  explicit TunedSizes(const std::filesystem::path& file);

  void give_orders(const Spool& spool) const;
  std::vector<TraceSummary::Change> outcomes(const Recording& recording) const;

 private:
  struct Entry {
    std::string kernel;
    std::string device;
    layer::TunedSize size;
    /// Empty if the size may be used.
    std::string objection;
  };

  std::string why_untouched(layer::Key key, const std::string& kernel, const std::string& device) const;

  std::vector<Entry> entries_;
};

}  // namespace clgauge
