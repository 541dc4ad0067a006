#include "clgauge/render/text/program_gain_text.hpp"

#include <fmt/format.h>

#include "clgauge/text/strings.hpp"
#include "clgauge/text/table.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

std::string time_if_known(Nanoseconds time) { return time.count() > 0 ? format_time(time) : ""; }

std::string global_text(const ProgramGain::Launch& launch) {
  return launch.global.empty() ? "various" : to_string(launch.global);
}

std::string speed_up_of(const ProgramGain::Times& times) {
  return times.tuned.count() > 0 ? fmt::format("{:.2f}x", times.own / times.tuned) : "";
}

std::string hot_launch_table(const ProgramGain& gain) {
  Table table({{"kernel", flush_left},
               {"global"},
               {"share"},
               {"traced"},
               {"replayed"},
               {"candidates"},
               {"in the program"},
               {"", flush_left}});
  for (const auto& launch : gain.launches) {
    table.add_row({launch.kernel, global_text(launch), fmt::format("{:.1f}%", 100 * launch.share),
                   time_if_known(launch.traced), time_if_known(launch.replayed),
                   launch.candidates > 0 ? std::to_string(launch.candidates) : "", speed_up_of(launch.times),
                   launch.objection.empty() ? "kept" : ""});
  }
  return table.render();
}

std::string gain_sentences(const ProgramGain& gain) {
  if (gain.pairs == 0) return "Result: no gain, for the reasons above.\n";
  return fmt::format(
      "Result: the kernels are {} as fast, {} in place of {} ({:.2f}x to {:.2f}x in {} of runs).\n{}"
      "A whole run, with its start and its builds, takes {} in place of {}.{}\n",
      speed_up_of(gain.kernels), format_time(gain.kernels.tuned), format_time(gain.kernels.own),
      gain.least_speed_up, gain.most_speed_up, format_count(gain.pairs, "pair"),
      gain.is_beyond_noise
          ? ""
          : "Each kept launch is faster, but the gain of the whole is small beside the noise.\n",
      format_time(gain.whole_run.tuned), format_time(gain.whole_run.own),
      gain.whole_run.tuned > gain.whole_run.own ? " So the tuning pays only in a longer job than this one."
                                                : "");
}

}  // namespace

std::string program_gain_as_text(const ProgramGain& gain) {
  Table kept({{"kept", flush_left}, {"global"}, {"change", flush_left}});
  Table others({{"left alone", flush_left}, {"global"}, {"reason", flush_left}});
  Table recipes({{"has no recipe", flush_left}, {"edit this, and give it to --recipe", flush_left}});
  for (const auto& launch : gain.launches) {
    launch.objection.empty() ? kept.add_row({launch.kernel, global_text(launch), launch.change})
                             : others.add_row({launch.kernel, global_text(launch), launch.objection});
    if (!launch.recipe_to_edit.empty()) recipes.add_row({launch.kernel, launch.recipe_to_edit});
  }
  std::string warnings;
  for (const auto& warning : gain.warnings) warnings += "Warning: " + printable(warning) + '\n';
  return joined({hot_launch_table(gain), kept.render(), others.render(), recipes.render(), warnings,
                 gain_sentences(gain)},
                "\n");
}

}  // namespace clgauge
