#include "clgauge/trace/host/trace_session.hpp"

#include "clgauge/os/files.hpp"

namespace clgauge {

TraceSession::TraceSession(const TraceOptions& options, const std::filesystem::path& executable)
    : command_(options.command),
      tuned_(options.apply.empty() ? std::nullopt : std::optional(TunedSizes(options.apply))),
      injection_(executable, shared_folder_, options.preload),
      recording_(!options.out.empty()) {
  if (options.timing == "sampled" || (options.timing.empty() && options.out.empty()))
    write_file(shared_folder_.path() / layer::sampling_file, options.timing);
  if (tuned_) tuned_->write_plan(shared_folder_);
  if (!options.capture.empty()) capture_.emplace(options, shared_folder_);
}

std::map<std::string, std::string> TraceSession::environment() const {
  auto environment = injection_.environment();
  // PyOpenCL's cache hands the driver a binary, or a source that is different each time.
  if (tuned_ || capture_) environment["PYOPENCL_NO_CACHE"] = "1";
  return environment;
}

TraceSummary TraceSession::finish(const Ending& ending) {
  recording_.drop_times_of_wrong_clocks();
  auto summary = summarise_recording(recording_);
  summary.command = command_;
  summary.ending = ending;
  summary.is_preloaded = injection_.preloads();
  for (auto& warning : shared_folder_.warnings()) summary.warnings.push_back(std::move(warning));
  if (recording_.processes.empty()) summary.warnings.push_back(injection_.why_nothing_was_seen());
  if (tuned_) {
    summary.changes = tuned_->outcomes(recording_);
    for (const auto& warning : tuned_->warnings(recording_)) summary.warnings.push_back(warning);
  }
  if (capture_) capture_->write_specs(recording_, summary);
  return summary;
}

}  // namespace clgauge
