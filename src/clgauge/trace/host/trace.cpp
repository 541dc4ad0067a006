#include "clgauge/trace/host/trace.hpp"

#include "clgauge/formats/safe_output.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/render/text/trace_tables.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/trace/host/trace_file.hpp"
#include "clgauge/trace/host/trace_session.hpp"
#include "clgauge/trace/host/traced_program.hpp"
#include "clgauge/worker/failure.hpp"

namespace clgauge {
namespace {

Ending run_and_report(const TraceOptions& options) {
  const auto executable = find_executable(options.command.front());
  auto inputs = paths_among(options.command);
  inputs.insert(inputs.end(), {executable, options.apply});
  require_safe_output(options.out, inputs);
  TraceSession session(options, executable);
  if (session.applies_nothing() && options.out.empty() && options.capture.empty() && options.timing.empty()) {
    // The layer, and the loss of the program's binary cache, would only slow it down.
    print_notice(printable(options.apply) +
                 ": its tuning found no gain, so the program runs untraced. --timing all gives the reasons.");
    return run_traced_program({executable, options.command}, [] {});
  }
  auto ending =
      run_traced_program({executable, options.command, session.environment()}, [&] { session.drain(); });
  const auto summary = session.finish(ending);

  // The file first, in case standard error is a closed pipe.
  const auto failure = guarded_main([&] {
    if (!options.out.empty()) write_file(options.out, trace_file_text(session.recording(), summary));
    return exit_ok;
  });
  print_notice('\n' + trace_as_text(summary));
  if (ending.signal == 0 && ending.status == 0) ending.status = failure;
  return ending;
}

}  // namespace

int trace_program(const TraceOptions& options) { return end_like(run_and_report(options)); }

}  // namespace clgauge
