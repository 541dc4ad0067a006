#include "clgauge/tune/persistence/lookup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/device/device_identity.hpp"
#include "clgauge/search/space.hpp"

namespace clgauge {

double distance_between(const Settings& wanted, const Settings& tuned) {
  constexpr double missing = 1e3;
  double distance = 0;
  for (const auto& [name, value] : wanted) {
    const auto* const other = find_setting(tuned, name);
    const auto here = number_in(value);
    const auto there = other != nullptr ? number_in(*other) : std::nullopt;
    distance += here && there ? gap_between(*here, *there) : missing;
  }
  return distance;
}

void sort_by_relevance(std::vector<const Tuning*>& tunings, const DeviceInfo& device, const Settings& sizes) {
  const auto here = identity_of(device);
  std::ranges::stable_sort(tunings, {}, [&](const Tuning* tuning) {
    const auto match = compare_devices(identity_of(tuning->device), here).match;
    // A driver's version matters less than the sizes do.
    return std::tuple(std::max(match, DeviceMatch::other_driver), distance_between(sizes, tuning->sizes),
                      match);
  });
}

std::vector<FoundWinner> winners_near(const std::vector<Tuning>& tunings, std::string_view name,
                                      const DeviceInfo& device, const Settings& sizes) {
  // Several specs may share a kernel, so a spec's own name comes first.
  const bool names_a_spec = std::ranges::count(tunings, name, &Tuning::name) > 0;
  std::vector<const Tuning*> named;
  for (const auto& tuning : tunings) {
    if ((names_a_spec ? tuning.name : tuning.kernel) == name) named.push_back(&tuning);
  }
  sort_by_relevance(named, device, sizes);
  std::vector<FoundWinner> winners;
  for (const auto* const tuning : named) {
    const auto devices = compare_devices(identity_of(tuning->device), identity_of(device));
    if (!devices.is_same_name()) break;
    const auto warning =
        devices.is_same() ? ""
                          : fmt::format("it was tuned {}. Tune it here for the best time.", devices.phrase());
    for (const auto& winner : {tuning->best, tuning->best_within_limit}) {
      if (!winner) continue;
      const auto local = winner->local.empty() ? LocalSize::driver() : LocalSize(winner->local);
      winners.push_back({{winner->parameters, local, tuning->sizes, warning}, tuning});
    }
  }
  return winners;
}

bool has_unequal_groups(const Grid& grid, const GroupLimits& limits) {
  return limits.required.empty() && !grid.local.empty() && padded(grid.global, grid.local) != grid.global;
}

std::pair<Candidate, std::vector<std::string>> tuned_candidate(const std::vector<Tuning>& tunings,
                                                               const Workload& workload,
                                                               const Session& session) {
  const auto space = workload.space();
  for (const auto& [winner, tuning] :
       winners_near(tunings, workload.spec_name(), session.info(), workload.sizes())) {
    const Candidate candidate{winner.parameters, winner.local};
    if (!space.contains(winner.parameters)) continue;
    try {
      const auto plan = WorkloadRunner(session, workload).plan(candidate);
      if (!workload.fixes_local() && has_unequal_groups(plan.grid, plan.kernel.limits())) continue;
    } catch (const InputError&) {
      continue;
    }
    std::vector<std::string> warnings;
    if (!winner.warning.empty()) warnings.push_back(winner.warning);
    if (tuning->fingerprint != fingerprint_text(workload)) {
      warnings.emplace_back("the kernel or its spec has changed since it was tuned. Tune it again.");
    } else if (winner.sizes != workload.sizes()) {
      warnings.push_back(fmt::format("this configuration was tuned at {}.", to_string(winner.sizes)));
    }
    return {candidate, warnings};
  }
  return {{space.first()},
          {"the --tuned file has nothing legal for this kernel and device, so it ran untuned."}};
}

std::string fingerprint_text(const Workload& workload) {
  return fmt::format("{:016x}", workload.with_sizes({}).fingerprint());
}

}  // namespace clgauge
