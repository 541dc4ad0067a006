#include "clgauge/trace/host/tune_program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/core/error.hpp"
#include "clgauge/formats/safe_output.hpp"
#include "clgauge/formats/tune_file.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/os/interrupt.hpp"
#include "clgauge/search/strategy.hpp"
#include "clgauge/trace/host/captured_name.hpp"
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

bool have_like_arguments(const InProgram& one, const InProgram& other) {
  return std::ranges::equal(one.arguments, other.arguments, {}, &InProgram::Argument::likeness,
                            &InProgram::Argument::likeness);
}

/// --apply takes the newest tuning of a launch, whatever its arguments were.
void warn_of_what_apply_will_do(const std::vector<HotLaunch>& launches, const std::filesystem::path& file,
                                std::vector<std::string>& warnings) {
  const auto tunings = tunings_already_in(file);
  if (tunings.empty() &&
      std::ranges::none_of(launches, [](const auto& hot) { return hot.tuning.has_value(); }))
    warnings.push_back("no launch could be tuned, so --apply will refuse " + file.string() +
                       ". Run the program by itself.");
  for (const auto& hot : launches) {
    const auto earlier = std::ranges::find_if(tunings, [&](const Tuning& one) {
      const auto name = CapturedName::parse(one.kernel, one.name);
      return name && name->launch == hot.key &&
             compare_devices(identity_of(one.device), hot.launch.identity).is_same_board();
    });
    if (earlier == tunings.end() || !earlier->in_program || !earlier->in_program->objection.empty()) continue;
    const auto subject = fmt::format("{} has an earlier tuning of {} at {}", file.string(), hot.row.kernel,
                                     to_string(hot.row.global));
    if (!hot.tuning) {
      warnings.push_back(subject + ", which --apply will still use. Delete the file to be rid of it.");
    } else if (hot.is_hopeful() && !have_like_arguments(*earlier->in_program, *hot.tuning->in_program)) {
      warnings.push_back(
          subject + " with other arguments, which --apply will no longer use. Give each job its own --out.");
    }
  }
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

  gain.warnings.insert(gain.warnings.begin(), program.warnings.begin(), program.warnings.end());
  warn_of_what_apply_will_do(program.launches, search.out, gain.warnings);
  std::vector<Tuning> tunings;
  for (auto& hot : program.launches) {
    gain.launches.push_back(hot.row);
    if (!hot.tuning) continue;
    auto& result = *tunings.emplace_back(std::move(*hot.tuning)).in_program;
    result.objection = hot.row.objection;
    result.own_time = hot.row.times.own;
    result.tuned_time = hot.row.times.tuned;
  }
  update_tune_file(search.out, tunings);
  return gain;
}

}  // namespace clgauge
