#include "clgauge/trace/host/tune_program.hpp"

#include "clgauge/core/error.hpp"
#include "clgauge/formats/safe_output.hpp"
#include "clgauge/formats/tune_file.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/os/interrupt.hpp"
#include "clgauge/search/strategy.hpp"
#include "clgauge/trace/host/launch_searches.hpp"
#include "clgauge/trace/host/program_turns.hpp"
#include "clgauge/trace/host/traced_program.hpp"

namespace clgauge {
namespace {

void check_before_running(const ProgramTuneOptions& options) {
  const auto& out = options.search.out;
  if (out.empty() || is_stream(out))
    throw InputError(
        "a program's tuning needs a file for --apply to read. Add --out tuned.json before the --.");
  auto inputs = paths_among(options.command);
  inputs.push_back(find_executable(options.command.front()));
  inputs.insert(inputs.end(), options.recipes.begin(), options.recipes.end());
  require_safe_output(out, inputs, OutputKind::tune_file);
  require_updatable(out);
  choose_strategy(options.search.strategy, true);
}

}  // namespace

ProgramGain tune_program(ProgramTuneOptions options) {
  check_before_running(options);
  auto& search = options.search;
  if (!search.max_evaluations && !search.max_time) search.max_time = default_program_budget;

  const InterruptScope interruptible;
  auto program = capture_hot_launches(options);
  search_hot_launches(program, options);
  auto gain = try_in_program(program, options);

  std::vector<Tuning> tunings;
  for (auto& hot : program.launches) {
    gain.launches.push_back(hot.row);
    if (!hot.tuning) continue;
    auto& result = *tunings.emplace_back(std::move(*hot.tuning)).in_program;
    result.objection = hot.row.objection;
    result.own_time = hot.row.times.own;
    result.tuned_time = hot.row.times.tuned;
  }
  gain.warnings = std::move(program.warnings);
  update_tune_file(search.out, tunings);
  return gain;
}

}  // namespace clgauge
