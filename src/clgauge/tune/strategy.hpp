#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "clgauge/tune/candidate_space.hpp"
#include "clgauge/tune/tune.hpp"

namespace clgauge {

/// Decides what to try next. To keep the builds parallel, it is asked several times before it is told.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// Nothing once the space is used up. A candidate that was already tried is passed over.
  virtual std::optional<Candidate> ask() = 0;
  /// Also of candidates that it did not propose: the baseline, and those in the journal.
  virtual void tell(const Candidate& /*candidate*/, const Measurement& /*result*/) {}
};

using MakeStrategy = std::unique_ptr<Strategy> (*)(const CandidateSpace& space, std::uint64_t seed);

/// Throws InputError for an unknown name.
MakeStrategy choose_strategy(const TuneOptions& options);

}  // namespace clgauge
