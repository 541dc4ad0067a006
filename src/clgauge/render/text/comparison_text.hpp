#pragma once

#include <optional>
#include <string>

#include "clgauge/results/comparison.hpp"

// The phrases that the formats for people share. What is not known is an empty string.

namespace clgauge {

/// "+3.21%"; from ten times on, "12.5x".
std::string format_change(std::optional<double> change);
/// "+1.10% to +5.30%"
std::string format_interval(const std::optional<ChangeInterval>& interval);
/// "12.34 us", or a counter's "3.100 G"
std::string format_side(const std::optional<ComparedSide>& side, const Criteria& criteria);

/// "unverified, differs"
std::string row_marks(const ComparedRow& row);
/// Its marks, its note, and the smallest change that it could have shown. A driver's message may be pages
/// long, and is cut to `longest` characters.
std::string row_remarks(const ComparedRow& row, std::size_t longest = 400);

/// "1 slower, 12 same; 2 unverified"
std::string verdict_tally(const Comparison& comparison);
/// The figure, the threshold, the confidence and the geometric mean, in sentences.
std::string comparison_terms(const Comparison& comparison);
/// "3 of 80 benchmarks (4%) went unjudged: 2 inconclusive, 1 skipped."
std::string unjudged_share(const Comparison& comparison);

/// Without the warnings, which go to standard error.
std::string comparison_as_table(const Comparison& comparison);
/// Short enough for a comment on a pull request.
std::string comparison_as_markdown(const Comparison& comparison);
/// Empty for times that were measured.
std::string estimate_notice(const Comparison& comparison);

}  // namespace clgauge
