#include "clgauge/trace/host/quiet_run.hpp"

#include "clgauge/trace/host/trace_session.hpp"
#include "clgauge/trace/host/traced_program.hpp"

namespace clgauge {

QuietRun run_quietly(const Launcher& launcher, const TraceOptions& options,
                     const std::filesystem::path& working_folder) {
  auto words = options.command;
  words.front() = find_executable(words.front());
  TraceSession session(options, words.front());
  const auto start = std::chrono::steady_clock::now();
  auto ending = launcher.run({words, working_folder, session.environment(), [&] { session.drain(); }});
  const Nanoseconds elapsed = std::chrono::steady_clock::now() - start;
  session.drain();
  auto summary = session.finish({.elapsed = elapsed});
  return {std::move(ending), std::move(summary), session.recording().launches()};
}

}  // namespace clgauge
