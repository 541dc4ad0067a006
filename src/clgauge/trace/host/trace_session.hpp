#pragma once

#include <optional>

#include "clgauge/trace/host/applied_tunings.hpp"
#include "clgauge/trace/host/capture.hpp"
#include "clgauge/trace/host/injection.hpp"
#include "clgauge/trace/host/trace.hpp"

namespace clgauge {

/// All of one traced run but starting the program. Its caller gives the program environment(), and calls
/// drain() every few milliseconds, and once more after the end.
class TraceSession {
 public:
  /// Throws InputError.
  TraceSession(const TraceOptions& options, const std::filesystem::path& executable);

  bool applies_nothing() const { return tuned_ && tuned_->found_no_gain(); }
  std::map<std::string, std::string> environment() const;
  void drain() { shared_folder_.drain(recording_); }
  /// Also writes the captured specs.
  TraceSummary finish(const Ending& ending);
  const Recording& recording() const { return recording_; }

 private:
  std::vector<std::string> command_;
  std::optional<AppliedTunings> tuned_;
  SharedFolder shared_folder_;
  Injection injection_;
  std::optional<Capture> capture_;
  Recording recording_;
};

}  // namespace clgauge
