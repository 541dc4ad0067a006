#include "clgauge/tune/loop/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "clgauge/formats/safe_output.hpp"
#include "clgauge/infer/infer_spec.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/os/interrupt.hpp"
#include "clgauge/results/tuned_spec.hpp"
#include "clgauge/search/strategy.hpp"
#include "clgauge/spec/data.hpp"
#include "clgauge/spec/document.hpp"
#include "clgauge/spec/space_census.hpp"
#include "clgauge/tune/execution/serve.hpp"
#include "clgauge/tune/loop/search.hpp"
#include "clgauge/tune/persistence/tune_file_saver.hpp"

namespace clgauge {
namespace {

/// One configuration that fails is a trial's status. It is the spec's mistake only if all do.
void check_expressions(const Workload& workload) {
  const auto evaluate = [&](const Configuration& configuration) {
    const auto geometry = workload.geometry(configuration, Role::candidate);
    if (workload.has_steps() || workload.fixes_local() || !workload.arguments_need_local())
      check_data_files(workload.arguments(configuration, geometry.global, geometry.local));
  };
  const auto is_sound = [&](const Configuration& configuration) {
    try {
      evaluate(configuration);
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  const auto space = workload.space();
  const auto first = space.first();
  workload.work(first);
  workload.baseline();
  if (is_sound(first)) return;
  constexpr int most_draws = 10'000;
  const SpaceCensus census(space);
  Generator generator(0);
  // A long job is slow to work out. If time runs out first, the search settles it.
  const auto end = HostClock::now() + Seconds(2);
  std::set<SpaceIndex> seen;
  for (int sample = 0; sample < most_draws; ++sample) {
    const auto [point, is_new] = seen.insert(census.sample(generator));
    if (is_new && (is_sound(space.configuration_at(*point)) || HostClock::now() > end)) return;
  }
  evaluate(first);
}

void require_an_end(const SearchSpace& space, const TuneOptions& options) {
  if (options.max_evaluations || options.max_time || space.combinations() <= max_configurations) return;
  const SpaceCensus census(space);
  if (census.count() <= max_configurations) return;
  fail_at(space.place(),
          fmt::format("{} valid configurations are over the limit of {} for a tuning with no budget",
                      census.count_in_words(), max_configurations),
          "Give a --budget, such as 200 or 10m.");
}

/// Finds what can be found without a device, so that hours of tuning do not end in a typo.
void check_before_tuning(const std::vector<Workload>& workloads, const TuneOptions& options) {
  if (!serve_if_worker_was_called()) {
    throw InputError(
        "tuning runs kernels in copies of this program. Call clgauge::serve_if_worker() first in main().");
  }
  choose_strategy(options.strategy, true);
  require_safe_tune_output(options.out, input_files_of(workloads));
  std::set<std::string> names;
  for (const auto& workload : workloads) {
    check_expressions(workload);
    require_an_end(workload.space(), options);
    if (!names.insert(workload.name()).second) {
      throw InputError(workload.spec_file().string() + ": another spec is also called " + workload.name() +
                       ", and the results could not be told apart. Give it its own \"name\".");
    }
  }
  if (!options.out.empty()) require_updatable(options.out);
}

}  // namespace

std::vector<Tuning> tune_workloads(const std::vector<Workload>& workloads, const TuneOptions& options,
                                   RemoteWorkers* remote_workers, const FinalistCheck& check) {
  check_before_tuning(workloads, options);
  const bool keeps_journal = !options.out.empty() && !is_stream(options.out);
  auto journal = keeps_journal ? Journal(options.out.string() + ".journal") : Journal();
  const InterruptScope interruptible;
  WorkerPool pool(options, remote_workers);
  std::vector<Tuning> tunings;
  TuneFileSaver saver(options.out);
  for (const auto& workload : workloads) {
    try {
      auto spec = tuned_spec_of(workload, options.out);
      tunings.push_back(tune_workload(workload, pool, journal, options, tunings, check));
      if (workload.has_steps()) spec.constraints = rules_of(workload, tunings.back().trials).constraints;
      tunings.back().spec = std::move(spec);
    } catch (const Interrupted&) {
      if (tunings.empty()) throw;
      saver.save(tunings);
      auto& not_begun = tunings.emplace_back();
      not_begun.name = workload.spec_name();
      not_begun.sizes = workload.sizes();
      not_begun.interrupted = true;
      return tunings;
    } catch (const std::exception&) {
      saver.save(tunings);
      throw;
    }

    const bool is_last = tunings.back().interrupted || tunings.size() == workloads.size();
    is_last ? saver.save(tunings) : saver.save_if_due(tunings);
    if (options.on_finished) options.on_finished(tunings.back());
    if (tunings.back().interrupted) return tunings;
  }
  pool.shut_down();
  return tunings;
}

std::vector<Tuning> tune(const std::filesystem::path& spec, const TuneOptions& options,
                         const std::vector<std::string>& assignments) {
  return tune_workloads(load_workloads(spec, assignments, options.device), options);
}

std::vector<Tuning> tune_kernel(const std::filesystem::path& file, const KernelHints& hints,
                                const TuneOptions& options) {
  return tune_workloads(infer_workloads(Session(options.device), file, hints), options);
}

}  // namespace clgauge
