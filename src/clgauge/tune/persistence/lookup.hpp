#pragma once

#include <string>
#include <utility>
#include <vector>

#include "clgauge/measure/workload_runner.hpp"
#include "clgauge/tune/database.hpp"

namespace clgauge {

/// Of two sets of sizes, by ratio. A size that one side lacks outweighs any ratio.
double distance_between(const Settings& wanted, const Settings& tuned);

/// Puts the device's own board first, then other boards of its name, then other devices; and within each, the
/// nearest sizes.
void sort_by_relevance(std::vector<const Tuning*>& tunings, const DeviceInfo& device, const Settings& sizes);

struct FoundWinner {
  TunedConfiguration configuration;
  const Tuning* tuning;
};

/// Winners for that name on devices of that name, the most relevant first. One past the stated limit is
/// followed by the best within it.
std::vector<FoundWinner> winners_near(const std::vector<Tuning>& tunings, std::string_view name,
                                      const DeviceInfo& device, const Settings& sizes);

/// The nearest winner that the workload can run, or else its first configuration; and any warnings.
std::pair<Candidate, std::vector<std::string>> tuned_candidate(const std::vector<Tuning>& tunings,
                                                               const Workload& workload,
                                                               const Session& session);

/// As a tune file holds it: the same at all sizes, so that an edit shows which other entries are stale.
std::string fingerprint_text(const Workload& workload);

/// Whether the grid's last groups are smaller, though the kernel does not require its local size. A search
/// verifies equal groups only, so a winner does not carry over to such a grid.
bool has_unequal_groups(const Grid& grid, const GroupLimits& limits);

}  // namespace clgauge
