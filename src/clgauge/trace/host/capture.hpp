#pragma once

#include "clgauge/results/trace_summary.hpp"
#include "clgauge/trace/host/content_files.hpp"
#include "clgauge/trace/host/shared_folder.hpp"
#include "clgauge/trace/host/trace.hpp"

namespace clgauge {

/// Those with 1% of the time of all kernels.
std::vector<layer::Key> hot_launch_keys(const Recording::Launches& launches);

/// The command's side of --capture. Only the end shows which launches were hot, so the layer takes a snapshot
/// of each, and those of the hot ones become specs.
class Capture {
 public:
  /// Makes the folder, and gives the layer its options. Throws InputError.
  Capture(const TraceOptions& options, const SharedFolder& shared_folder);

  void write_specs(const Recording& recording, TraceSummary& summary);

 private:
  TraceSummary::Captured write_spec(layer::Key key, const Recording::KernelLaunch& launch, bool is_hot);

  std::filesystem::path folder_;
  std::vector<std::string> wanted_;
  std::vector<layer::Key> known_hot_;
  /// In the user's folder, which is more likely than /tmp to have room.
  TemporaryFolder snapshots_;
  ContentFiles contents_;
};

}  // namespace clgauge
