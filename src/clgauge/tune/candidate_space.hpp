#pragma once

#include <map>
#include <optional>
#include <vector>

#include "clgauge/measure/workload_runner.hpp"

namespace clgauge {

/// Empty where an expression fails. A worker then reports that as the candidate's status.
GeometryPlan geometry_if_any(const Workload& workload, const Configuration& configuration);

/// Every configuration with each local size worth trying for it, numbered without being listed.
class CandidateSpace {
 public:
  /// Without `limits`, the local size is not searched: the spec or the kernel fixes it.
  CandidateSpace(const Workload& workload, std::vector<Configuration> configurations,
                 const std::optional<GroupLimits>& limits);

  CandidateSpace(const CandidateSpace&) = delete;
  CandidateSpace& operator=(const CandidateSpace&) = delete;

  std::size_t size() const { return ends_.back(); }
  /// The local sizes of one configuration are neighbours.
  Candidate at(std::size_t index) const;

 private:
  std::vector<Configuration> configurations_;
  /// Configurations with one global size share one list.
  std::map<Extent, std::vector<LocalSize>> locals_by_global_;
  std::vector<const std::vector<LocalSize>*> locals_;
  /// For each configuration, the index after its last candidate.
  std::vector<std::size_t> ends_;
};

}  // namespace clgauge
