#include "clgauge/tune/tuner.hpp"

#include <set>

#include "clgauge/core/files.hpp"
#include "clgauge/core/interrupt.hpp"
#include "clgauge/tune/search.hpp"
#include "clgauge/tune/serve.hpp"
#include "clgauge/tune/strategy.hpp"

namespace clgauge {
namespace {

/// Finds what can be found without a device, so that hours of tuning do not end in a typo.
void check_before_tuning(const std::vector<Workload>& workloads, const TuneOptions& options) {
  if (!serve_if_worker_was_called()) {
    throw InputError(
        "tuning runs kernels in copies of this program. Call clgauge::serve_if_worker() first in main().");
  }
  choose_strategy(options);
  std::set<std::string> names;
  for (const auto& workload : workloads) {
    workload.work(workload.space().first());
    if (!names.insert(workload.name()).second) {
      throw InputError(workload.spec_file().string() + ": another spec is also called " + workload.name() +
                       ", and the results could not be told apart. Give it its own \"name\".");
    }
  }
  if (!options.out.empty()) require_updatable(options.out);
}

}  // namespace

std::vector<Tuning> tune_workloads(const std::vector<Workload>& workloads, const TuneOptions& options) {
  check_before_tuning(workloads, options);
  const bool keeps_journal = !options.out.empty() && !is_stream(options.out);
  auto journal = keeps_journal ? Journal(options.out.string() + ".journal") : Journal();
  const InterruptScope interruptible;
  WorkerPool pool(options);
  std::vector<Tuning> tunings;
  for (const auto& workload : workloads) {
    try {
      tunings.push_back(tune_workload(workload, pool, journal, options));
    } catch (const Interrupted&) {
      if (tunings.empty()) throw;
      auto& not_begun = tunings.emplace_back();
      not_begun.name = workload.spec_name();
      not_begun.sizes = workload.sizes();
      not_begun.interrupted = true;
      return tunings;
    }
    if (options.on_finished) options.on_finished(tunings.back());
    const bool is_last = tunings.back().interrupted || tunings.size() == workloads.size();
    if (!options.out.empty() && (keeps_journal || is_last)) update_tune_file(options.out, tunings);
    if (tunings.back().interrupted) return tunings;
  }
  pool.dismiss();
  return tunings;
}

std::vector<Tuning> tune(const std::filesystem::path& spec, const TuneOptions& options,
                         const std::vector<std::string>& assignments) {
  return tune_workloads(load_workloads(spec, assignments), options);
}

}  // namespace clgauge
