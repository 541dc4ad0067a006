#pragma once

#include <string>
#include <utility>
#include <vector>

#include "clgauge/measure/workload_runner.hpp"
#include "clgauge/tune/database.hpp"

namespace clgauge {

/// Of two sets of sizes, by ratio. A size that one side lacks outweighs any ratio.
double distance_between(const Settings& wanted, const Settings& tuned);

/// Winners for that name and device, nearest sizes first. One past the stated limit is followed by the best
/// within it.
std::vector<TunedConfiguration> winners_near(const std::vector<Tuning>& tunings, std::string_view name,
                                             const DeviceInfo& device, const Settings& sizes);

/// The nearest winner that the workload can run, or else its first configuration; and a warning, or nothing.
std::pair<Candidate, std::string> tuned_candidate(const std::vector<Tuning>& tunings,
                                                  const Workload& workload, const Session& session);

}  // namespace clgauge
