#include "clgauge/trace/host/result_check.hpp"

#include <algorithm>

#include "clgauge/os/terminal.hpp"

namespace clgauge {
namespace {

constexpr const char* other_result = "its winner gave another result in a later launch of the program";

bool must_be_exact(const HotLaunch& hot) {
  return !hot.recipe || (hot.recipe->workload.rtol() == 0.0 && hot.recipe->workload.atol() == 0.0);
}

/// Only a launch that started from the same bytes in both runs can tell.
bool computes_other_bytes(const Recording::KernelLaunch& own, const Recording::KernelLaunch& tuned) {
  return std::ranges::any_of(tuned.digests, [&](const auto& digest) {
    const auto known = own.digests.find(digest.first);
    return known != own.digests.end() && known->second.size() == 1 && known->second != digest.second;
  });
}

void check_result(HotLaunch& hot, const QuietRun& own, const QuietRun& tuned) {
  const auto* const with = find_launch(tuned.launches, hot.key);
  const auto* const without = find_launch(own.launches, hot.key);
  if (with == nullptr || without == nullptr) return;
  if (with->tuned_calls == 0) {
    hot.reject(std::ranges::find(*tuned.summary.changes, hot.key, &TraceSummary::Change::launch)->reason);
  } else if (must_be_exact(hot) && computes_other_bytes(*without, *with)) {
    hot.reject(other_result);
  }
}

std::set<layer::Key> results_in(const QuietRun& run, const HotLaunch& hot) {
  std::set<layer::Key> results;
  if (const auto* const launch = find_launch(run.launches, hot.key)) {
    for (const auto& [before, after] : launch->digests) results.insert(after.begin(), after.end());
  }
  return results;
}

/// A call that is not hashed may be the first to differ, and then no later call starts from the same bytes.
/// That is the winner's doing if the program repeats its results without it, and does not with it alone.
void check_drift(const ProgramRuns& runs, const QuietRun& own, const QuietRun& tuned) {
  std::optional<QuietRun> own_again;
  for (auto* const hot : runs.hopeful()) {
    const auto expected = results_in(own, *hot);
    if (!must_be_exact(*hot) || results_in(tuned, *hot) == expected) continue;
    if (!own_again) own_again = runs.run_with({}, true);
    if (results_in(*own_again, *hot) == expected && results_in(runs.run_with({hot}, true), *hot) != expected)
      hot->reject(other_result);
  }
}

}  // namespace

void check_results_in_program(const ProgramRuns& runs) {
  show_progress("checking the results in the program");
  const auto own = runs.run_with({}, true);
  // A wrong result changes the later launches' input, and so hides their own faults.
  for (std::size_t before = 0; !runs.hopeful().empty() && runs.hopeful().size() != before;) {
    before = runs.hopeful().size();
    const auto tuned = runs.run_with(runs.hopeful(), true);
    for (auto* const hot : runs.hopeful()) check_result(*hot, own, tuned);
    if (runs.hopeful().size() != before) continue;
    tuned.ending.failure ? runs.reject_all("with the tunings, " + *tuned.ending.failure)
                         : check_drift(runs, own, tuned);
  }
}

}  // namespace clgauge
