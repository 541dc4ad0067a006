#include "clgauge/tune/loop/finalist_screen.hpp"

#include <fmt/format.h>

namespace clgauge {

bool FinalistScreen::rejects_any(const std::vector<Outcome>& finalists) {
  // Or a fault that all share would have the whole space simulated.
  constexpr std::size_t most_rejected_with_none_passed = 30;
  if (!check_) return false;
  std::vector<Candidate> candidates;
  for (const auto& finalist : finalists) {
    if (seen_.insert(identity_of(finalist.candidate)).second) candidates.push_back(finalist.candidate);
  }
  const auto failures = check_(workload_, candidates, tuning_.device, tuning_.warnings);
  const auto rejected_before = rejected_;
  for (std::size_t i = 0; i < failures.size(); ++i) {
    if (!failures[i]) continue;
    auto outcome = *store_.find(candidates[i]);
    outcome.trial.measurement = *failures[i];
    store_.record(std::move(outcome));
    ++rejected_;
    if (rejected_ >= most_rejected_with_none_passed && rejected_ == seen_.size()) {
      throw Error(fmt::format("{}: the {} fastest candidates all have faults. Mend the kernel: {}",
                              workload_.name(), rejected_, failures[i]->message));
    }
  }
  return rejected_ > rejected_before;
}

}  // namespace clgauge
