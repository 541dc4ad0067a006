#pragma once

#include "clgauge/trace/host/hot_launches.hpp"
#include "clgauge/trace/host/quiet_run.hpp"

namespace clgauge {

/// Runs a program with and without the winners that nothing speaks against so far.
class ProgramRuns {
 public:
  ProgramRuns(CapturedProgram& program, const ProgramTuneOptions& options);

  std::vector<HotLaunch*> hopeful() const;
  void reject_all(const std::string& objection) const;

  /// The other hopeful launches are in the plan too, switched off, so that the layer does the same in all
  /// runs. Throws InputError if the program fails with none applied.
  QuietRun run_with(const std::vector<HotLaunch*>& applied, bool takes_digests) const;
  /// How long it takes as its user runs it: with no layer, and with its own caches.
  Nanoseconds run_untraced() const;

 private:
  std::vector<HotLaunch>& launches_;
  const ProgramTuneOptions& options_;
  Launcher launcher_;
};

}  // namespace clgauge
