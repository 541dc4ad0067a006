#pragma once

#include "clgauge/compare/launcher.hpp"
#include "clgauge/trace/host/recording.hpp"
#include "clgauge/trace/host/trace.hpp"

namespace clgauge {

/// A traced run whose output is kept and not shown, for commands that run a program many times.
struct QuietRun {
  Launcher::Ending ending;
  TraceSummary summary;
  Recording::Launches launches;
};

/// Throws InputError if the program cannot be started, and Interrupted after Ctrl-C.
QuietRun run_quietly(const Launcher& launcher, const TraceOptions& options,
                     const std::filesystem::path& working_folder = std::filesystem::current_path());

}  // namespace clgauge
