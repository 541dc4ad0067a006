#include "clgauge/results/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "clgauge/stats/summary.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

constexpr std::array verdicts_that_may_fail{Verdict::slower,  Verdict::failed,  Verdict::inconclusive,
                                            Verdict::removed, Verdict::skipped, Verdict::still_failing};

/// By verdict, and then the largest change first. The keys are worked out once, and the rows moved once.
void sort_for_report(std::vector<ComparedRow>& rows) {
  std::vector<std::tuple<Verdict, double, std::size_t>> keys;
  keys.reserve(rows.size());
  for (const auto& row : rows) {
    const bool by_size = row.verdict != Verdict::same && row.change;
    keys.emplace_back(row.verdict, by_size ? -std::abs(std::log1p(*row.change)) : 0.0, keys.size());
  }
  std::ranges::sort(keys);
  std::vector<ComparedRow> sorted;
  sorted.reserve(rows.size());
  for (const auto& key : keys) sorted.push_back(std::move(rows[std::get<std::size_t>(key)]));
  rows = std::move(sorted);
}

}  // namespace

std::string to_string(Verdict verdict) {
  constexpr std::array names{"slower", "failed", "inconclusive",  "removed", "faster",
                             "fixed",  "added",  "still_failing", "skipped", "same"};
  return names.at(static_cast<std::size_t>(verdict));
}

bool is_judgement(Verdict verdict) {
  using enum Verdict;
  return verdict == slower || verdict == faster || verdict == same || verdict == failed;
}

std::vector<std::string> words_to_fail_on() {
  Comparison strictest;
  strictest.fail_on.insert(verdicts_that_may_fail.begin(), verdicts_that_may_fail.end());
  strictest.fail_on_unverified = strictest.fail_on_differs = true;
  return strictest.reasons_to_fail();
}

std::string to_string(Replicate replicate) {
  constexpr std::array names{"repetition", "process", "run", "pair"};
  return names.at(static_cast<std::size_t>(replicate));
}

std::string to_string(Tally tally) {
  constexpr std::array names{"none", "calls", "bytes"};
  return names.at(static_cast<std::size_t>(tally));
}

std::string format_replicates(std::size_t count, Replicate replicate) {
  return format_count(count, to_string(replicate), replicate == Replicate::process ? "processes" : "");
}

bool Comparison::add_reason_to_fail(std::string_view word) {
  if (word == "unverified") return fail_on_unverified = true;
  if (word == "differs") return fail_on_differs = true;
  const auto* const verdict =
      std::ranges::find_if(verdicts_that_may_fail, [&](Verdict one) { return to_string(one) == word; });
  if (verdict != verdicts_that_may_fail.end()) fail_on.insert(*verdict);
  return verdict != verdicts_that_may_fail.end();
}

std::vector<std::string> Comparison::reasons_to_fail() const {
  std::vector<std::string> words;
  words.reserve(fail_on.size() + 2);
  for (const auto verdict : fail_on) words.push_back(to_string(verdict));
  if (fail_on_unverified) words.emplace_back("unverified");
  if (fail_on_differs) words.emplace_back("differs");
  return words;
}

void ComparedRow::mark_verification(std::optional<bool> of_base, std::optional<bool> of_next) {
  verification_is_unknown = !of_base && !of_next;
  // A NEW that is silent, where the base was not, has lost its check.
  unverified = !of_base.value_or(true) || !of_next.value_or(!of_base.has_value());
}

void Comparison::warn(std::string warning) {
  if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
}

void Comparison::finish() {
  sort_for_report(rows);
  for (const auto& rule : criteria.rules) {
    if (std::ranges::none_of(rows, [&](const auto& row) { return rule.matches(row.name); }))
      warn(fmt::format("the threshold for '{}' matches no benchmark. Check the pattern.", rule.pattern));
  }
  if (!compared_anything() && !interrupted) warn("no benchmark was measured on both sides.");
}

std::size_t Comparison::count(Verdict verdict) const {
  return static_cast<std::size_t>(std::ranges::count(rows, verdict, &ComparedRow::verdict));
}

std::size_t Comparison::unjudged() const {
  return rows.size() -
         static_cast<std::size_t>(std::ranges::count_if(rows, is_judgement, &ComparedRow::verdict));
}

bool Comparison::fails_on(const ComparedRow& row) const {
  return fail_on.contains(row.verdict) || (fail_on_unverified && row.unverified) ||
         (fail_on_differs && !row.differs.empty());
}

bool Comparison::has_failing_row() const {
  return std::ranges::any_of(rows, [&](const auto& row) { return fails_on(row); });
}

bool Comparison::passed() const { return !interrupted && !has_failing_row() && compared_anything(); }

bool Comparison::compared_anything() const {
  return std::ranges::any_of(rows, [](const auto& row) {
    return (row.base && row.next) || row.verdict == Verdict::failed || row.verdict == Verdict::fixed;
  });
}

std::optional<double> Comparison::mean_change() const {
  std::vector<double> logs;
  for (const auto& row : rows) {
    if (row.change) logs.push_back(std::log1p(*row.change));
  }
  return logs.empty() ? std::nullopt : std::optional(std::expm1(stats::mean(logs)));
}

}  // namespace clgauge
