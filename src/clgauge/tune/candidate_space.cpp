#include "clgauge/tune/candidate_space.hpp"

#include <algorithm>

namespace clgauge {

GeometryPlan geometry_if_any(const Workload& workload, const Configuration& configuration) {
  try {
    return workload.geometry(configuration, Role::candidate);
  } catch (const InputError&) {
    return {};
  }
}

CandidateSpace::CandidateSpace(const Workload& workload, std::vector<Configuration> configurations,
                               const std::optional<GroupLimits>& limits)
    : configurations_(std::move(configurations)) {
  for (const auto& configuration : configurations_) {
    const auto geometry = limits ? geometry_if_any(workload, configuration) : GeometryPlan();
    auto& locals = locals_by_global_[geometry.global];
    if (locals.empty() && !geometry.global.empty()) {
      const auto sizes = local_size_candidates(geometry.global, *limits,
                                               geometry.pad ? Padding::allowed : Padding::forbidden);
      locals.assign(sizes.begin(), sizes.end());
    }
    if (locals.empty()) locals.push_back(LocalSize::heuristic());
    locals_.push_back(&locals);
    ends_.push_back((ends_.empty() ? 0 : ends_.back()) + locals.size());
  }
}

Candidate CandidateSpace::at(std::size_t index) const {
  const auto configuration = static_cast<std::size_t>(std::ranges::upper_bound(ends_, index) - ends_.begin());
  const auto& locals = *locals_.at(configuration);
  return {configurations_[configuration], locals[index + locals.size() - ends_[configuration]]};
}

}  // namespace clgauge
