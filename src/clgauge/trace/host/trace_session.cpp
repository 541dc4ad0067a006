#include "clgauge/trace/host/trace_session.hpp"

#include <cstdlib>

#include "clgauge/os/files.hpp"

namespace clgauge {
namespace {

std::optional<AppliedTunings> tunings_to_apply(const TraceOptions& options) {
  if (options.tunings) return AppliedTunings(*options.tunings, options.allows_past_limit);
  if (options.apply.empty()) return std::nullopt;
  return AppliedTunings::from_file(options.apply, options.allows_past_limit);
}

/// Timing costs a GPU's driver several microseconds a launch, which would eat a small gain of --apply.
layer::TimingChoice timing_for(const TraceOptions& options) {
  using enum layer::Timing;
  if (options.timing == "sampled") return {sampled, sampled};
  if (options.timing == "none") return {none, none};
  if (options.timing == "all" || !options.out.empty()) return {all, all};
  return {all, !options.apply.empty() && options.capture.empty() ? none : sampled};
}

/// A cache hands the driver a binary in place of the source. PyOpenCL's also changes the source each time.
void turn_off_binary_caches(std::map<std::string, std::string>& environment) {
  environment["PYOPENCL_NO_CACHE"] = "1";
  environment["OPENCV_OPENCL_CACHE_ENABLE"] = "0";
  // Any value turns these on, so the program must not inherit them.
  for (const auto* const variable : {"CLFFT_CACHE_PATH", "CLBLAS_CACHE_PATH", "VIENNACL_CACHE_PATH"})
    ::unsetenv(variable);
}

}  // namespace

TraceSession::TraceSession(const TraceOptions& options, const std::filesystem::path& executable)
    : command_(options.command),
      tuned_(tunings_to_apply(options)),
      injection_(executable, shared_folder_, options.preload),
      recording_(!options.out.empty()) {
  const auto timing = timing_for(options);
  write_file(shared_folder_.path() / layer::timing_file,
             {reinterpret_cast<const char*>(&timing), sizeof timing});
  if (tuned_) tuned_->write_plan(shared_folder_);
  if (options.takes_digests) write_file(shared_folder_.path() / layer::digest_file, "");
  if (!options.capture.empty()) capture_.emplace(options, shared_folder_);
}

std::map<std::string, std::string> TraceSession::environment() const {
  auto environment = injection_.environment();
  if (tuned_ || capture_) turn_off_binary_caches(environment);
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
