#pragma once

#include <optional>
#include <span>
#include <vector>

#include "clgauge/measure/sampler.hpp"

namespace clgauge {

/// For the search: enough to tell a contender from the rest.
inline constexpr MeasureOptions brief_sampling{
    .min_time = {}, .precision = 0, .max_time = Seconds(0.004), .max_samples = 7};

/// A launch or two for a candidate that is clearly slower than `best`, and a few more for one that is not.
void sample_briefly(Sampler& sampler, std::optional<Nanoseconds> best);

/// Samples all in rounds, each in a new random order, so that drift falls on all alike. Those far behind drop
/// out. Shows each one's position as the subject.
void race_in_rounds(std::span<Sampler> samplers, Seconds budget);

/// Whether the rounds that both ran fail to show `other` to be slower than `winner`.
bool is_tied(const Measurement& winner, const Measurement& other);

}  // namespace clgauge
