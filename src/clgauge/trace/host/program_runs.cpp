#include "clgauge/trace/host/program_runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/trace/host/traced_program.hpp"

namespace clgauge {

ProgramRuns::ProgramRuns(CapturedProgram& program, const ProgramTuneOptions& options)
    : launches_(program.launches),
      options_(options),
      launcher_(options.search.device, 10 * Seconds(program.elapsed) + options.search.build_timeout) {}

std::vector<HotLaunch*> ProgramRuns::hopeful() const {
  std::vector<HotLaunch*> chosen;
  for (auto& hot : launches_) {
    if (hot.is_hopeful()) chosen.push_back(&hot);
  }
  return chosen;
}

void ProgramRuns::reject_all(const std::string& objection) const {
  for (auto* const hot : hopeful()) hot->reject(objection);
}

QuietRun ProgramRuns::run_with(const std::vector<HotLaunch*>& applied, bool takes_digests) const {
  std::vector<Tuning> tunings;
  for (const auto* const hot : hopeful()) {
    tunings.emplace_back(*hot->tuning).in_program->objection =
        std::ranges::count(applied, hot) > 0 ? "" : "it is the other side's turn";
  }
  auto run = run_quietly(launcher_, {.command = options_.command,
                                     .preload = options_.preload,
                                     .tunings = std::move(tunings),
                                     .takes_digests = takes_digests});
  if (!applied.empty() || !run.ending.failure) return run;
  throw InputError(printable(
      fmt::format("{}: worked at first, and then failed with no tuning: {}. It must allow several runs.",
                  options_.command.front(), *run.ending.failure)));
}

Nanoseconds ProgramRuns::run_untraced() const {
  auto words = options_.command;
  words.front() = find_executable(words.front());
  const auto start = std::chrono::steady_clock::now();
  launcher_.run({words, std::filesystem::current_path()});
  return std::chrono::steady_clock::now() - start;
}

}  // namespace clgauge
