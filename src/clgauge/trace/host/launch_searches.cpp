#include "clgauge/trace/host/launch_searches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "clgauge/core/error.hpp"
#include "clgauge/render/text/tune_tables.hpp"
#include "clgauge/spec/spec.hpp"
#include "clgauge/trace/host/usable_winner.hpp"
#include "clgauge/tune/loop/tuner.hpp"

namespace clgauge {
namespace {

/// Of the budget, this part is shared equally, since even a short search takes time to start.
constexpr double equally_shared = 0.2;
constexpr Seconds time_for_a_replay{2};

/// Empty if there is something to search.
std::string why_nothing_varies(const HotLaunch& hot) {
  if (hot.recipe) return {};
  if (hot.launch.shape.global.total() == 1) return "it is one work-item, and has no recipe";
  const auto why_stays = hot.launch.note(layer::NoteRecord::Topic::keeps_local_size);
  return why_stays ? "it has no recipe, and its local size stays: " + *why_stays : "";
}

void take_winner(HotLaunch& hot, bool allows_past_limit) {
  auto& tuning = *hot.tuning;
  if (hot.recipe && !hot.recipe->has_own_baseline) tuning.baseline_is_given = false;
  const auto& own = tuning.baseline;
  const bool has_replay = (!hot.recipe || tuning.baseline_is_given) && own;
  if (has_replay && own->measurement.ok()) hot.row.replayed = own->measurement.median;
  hot.row.candidates = tuning.trials.size();
  tuning.in_program = {.recipe = hot.recipe ? hot.recipe->recipe : ""};

  const auto [trial, objection] = usable_winner(tuning, hot.recipe.has_value(), allows_past_limit);
  if (has_replay && trial == nullptr && !own->measurement.ok())
    return hot.reject(fmt::format("its replay failed: {:.200}", own->measurement.message));
  if (auto reason = why_nothing_varies(hot); !reason.empty()) return hot.reject(std::move(reason));
  if (trial == nullptr) return hot.reject(objection);
  tuning.in_program = hot.recipe ? hot.recipe->change_for(*trial)
                                 : InProgram{.global = hot.launch.shape.global, .local = trial->local};
  hot.row.change = describe_candidate(*trial);
}

void search_launch(HotLaunch& hot, TuneOptions search, const ProgramTuneOptions& options,
                   std::vector<std::string>& warnings) try {
  if (search.device.empty()) search.device = hot.launch.identity.full_name();
  search.out = options.folder() / "searches";
  auto workload =
      hot.recipe ? hot.recipe->workload : load_workloads(hot.files->spec, {}, search.device).front();
  auto& tuning = hot.tuning.emplace(tune_workloads({workload}, search).front());
  if (tuning.interrupted) throw Interrupted();
  tuning.spec->source = options.folder().filename() / tuning.spec->source;
  take_winner(hot, options.allows_past_limit);
  const auto unlike = hot.row.replayed.count() > 0
                          ? unlike_replay(workload.spec().traced, tuning.device, tuning.baseline->measurement)
                          : std::nullopt;
  if (unlike) {
    warnings.push_back(fmt::format("{} at {}: {}{}.", hot.launch.kernel, to_string(hot.launch.shape.global),
                                   *unlike,
                                   tuning.trials.size() > 1 ? ", so its search may have been misled" : ""));
  }
  if (hot.recipe && !tuning.baseline_is_given)
    warnings.push_back(
        fmt::format("{}: {} does not describe the program's own launch, which was not replayed.",
                    hot.launch.kernel, hot.recipe->recipe));
} catch (const InputError& error) {
  hot.tuning.reset();
  hot.reject(fmt::format("it could not be tuned: {}", error.what()));
}

}  // namespace

void search_hot_launches(CapturedProgram& program, const ProgramTuneOptions& options) {
  std::vector<HotLaunch*> searched;
  double all_shares = 0;
  for (auto& hot : program.launches) {
    if (hot.files && why_nothing_varies(hot).empty()) {
      all_shares += searched.emplace_back(&hot)->row.share;
    } else if (hot.files) {
      auto replay = options.search;
      replay.max_evaluations = replay.jobs = 1;
      replay.max_time = time_for_a_replay;
      search_launch(hot, replay, options, program.warnings);
    }
  }
  const auto count = static_cast<double>(searched.size());
  // The hottest comes last, and inherits what the others leave unspent.
  Seconds spare_time{};
  double spare_trials = 0;
  for (auto* const hot : std::views::reverse(searched)) {
    const double by_time = all_shares > 0 ? hot->row.share / all_shares : 1 / count;
    const double part = equally_shared / count + (1 - equally_shared) * by_time;
    const double inherited = hot == searched.front() ? 1 : 0;
    auto search = options.search;
    if (auto& time = search.max_time) time = part * *time + inherited * std::max(spare_time, Seconds());
    if (auto& trials = search.max_evaluations) {
      const auto own = part * static_cast<double>(*trials) + inherited * std::max(spare_trials, 0.0);
      trials = std::max<std::size_t>(static_cast<std::size_t>(std::llround(own)), 1);
    }
    search_launch(*hot, search, options, program.warnings);
    spare_time += search.max_time.value_or(Seconds()) - (hot->tuning ? hot->tuning->elapsed : Seconds());
    spare_trials +=
        static_cast<double>(search.max_evaluations.value_or(0)) - static_cast<double>(hot->row.candidates);
  }
}

}  // namespace clgauge
