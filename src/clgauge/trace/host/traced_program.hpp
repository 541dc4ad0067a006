#pragma once

#include "clgauge/os/process.hpp"
#include "clgauge/results/trace_summary.hpp"

namespace clgauge {

/// As a shell would. Throws InputError.
std::filesystem::path find_executable(const std::string& name);

/// Quoted for a shell, where it needs to be.
std::string shell_word(const std::string& text);

/// Runs a child that, unlike a worker, keeps our streams, signal settings and process group. Signals that
/// would end us are passed on to it, and stay blocked afterwards. Calls `poll` every few milliseconds, and
/// once more after the end.
Ending run_traced_program(Process::Command command, const std::function<void()>& poll);

/// Dies of the program's signal, so that a shell sees what it would have seen; otherwise returns its status.
int end_like(const Ending& ending);

}  // namespace clgauge
