#pragma once

#include <functional>
#include <set>

#include "clgauge/tune/persistence/trial_store.hpp"

namespace clgauge {

/// Gives a failure for each of the candidates that has a fault, and nothing for the others. It may add
/// warnings.
using FinalistCheck = std::function<std::vector<std::optional<Measurement>>(
    const Workload& workload, const std::vector<Candidate>& candidates, const DeviceInfo& device,
    std::vector<std::string>& warnings)>;

/// Puts each finalist of one tuning through a check, once.
class FinalistScreen {
 public:
  /// An empty check passes all.
  FinalistScreen(FinalistCheck check, const Workload& workload, Tuning& tuning, TrialStore& store)
      : check_(std::move(check)), workload_(workload), tuning_(tuning), store_(store) {}

  /// Records the failures in the store. Throws Error if so many fail that the fault must be the kernel's.
  bool rejects_any(const std::vector<Outcome>& finalists);

 private:
  FinalistCheck check_;
  const Workload& workload_;
  Tuning& tuning_;
  TrialStore& store_;
  std::set<std::string> seen_;
  std::size_t rejected_ = 0;
};

}  // namespace clgauge
