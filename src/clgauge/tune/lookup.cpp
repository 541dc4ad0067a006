#include "clgauge/tune/lookup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/search/space.hpp"
#include "clgauge/tune/search.hpp"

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

std::vector<TunedConfiguration> winners_near(const std::vector<Tuning>& tunings, std::string_view name,
                                             const DeviceInfo& device, const Settings& sizes) {
  // Several specs may share a kernel, so a spec's own name comes first.
  const bool names_a_spec = std::ranges::count(tunings, name, &Tuning::name) > 0;
  std::vector<TunedConfiguration> winners;
  for (const auto& tuning : tunings) {
    if ((names_a_spec ? tuning.name : tuning.kernel) != name || tuning.device.name != device.name) continue;
    for (const auto& winner : {tuning.best, tuning.best_within_limit}) {
      if (!winner) continue;
      winners.push_back({winner->parameters,
                         winner->local.empty() ? LocalSize::driver() : LocalSize(winner->local),
                         tuning.sizes});
    }
  }
  std::ranges::stable_sort(winners, {},
                           [&](const auto& winner) { return distance_between(sizes, winner.sizes); });
  return winners;
}

std::pair<Candidate, std::string> tuned_candidate(const std::vector<Tuning>& tunings,
                                                  const Workload& workload, const Session& session) {
  const auto space = workload.space();
  for (const auto& [parameters, local, sizes] :
       winners_near(tunings, workload.spec_name(), session.info(), workload.sizes())) {
    const Candidate candidate{parameters, local};
    if (!space.contains(parameters)) continue;
    try {
      WorkloadRunner(session, workload).plan(candidate);
    } catch (const InputError&) {
      continue;
    }
    if (std::ranges::count(tunings, fingerprint_text(workload), &Tuning::fingerprint) == 0) {
      return {candidate, "the kernel or its spec has changed since it was tuned. Tune it again."};
    }
    return {candidate, sizes == workload.sizes()
                           ? ""
                           : fmt::format("this configuration was tuned at {}.", to_string(sizes))};
  }
  return {{space.first()},
          "the --tuned file has nothing legal for this kernel and device, so it ran untuned."};
}

}  // namespace clgauge
