#include <fmt/format.h>

#include "clgauge/formats/comparison_formats.hpp"
#include "clgauge/render/text/markup.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

std::string junit_account(const ComparedRow& row, const Criteria& criteria) {
  auto text = to_string(row.verdict);
  if (row.base && row.next)
    text += fmt::format(": {} to {}", format_side(row.base, criteria), format_side(row.next, criteria));
  if (row.change) text += ", " + format_change(row.change);
  if (row.interval) text += fmt::format(" ({})", format_interval(row.interval));
  const auto remarks = row_remarks(row, std::string::npos);
  return xml_text(remarks.empty() ? text : text + "; " + remarks);
}

bool is_junit_pass(Verdict verdict) {
  using enum Verdict;
  return verdict == same || verdict == faster || verdict == fixed || verdict == added;
}

}  // namespace

std::string comparison_as_junit(const Comparison& comparison) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t skips = 0;
  for (const auto& row : comparison.rows) {
    const auto account = junit_account(row, comparison.criteria);
    cases += fmt::format(R"(    <testcase classname="clgauge" name="{}">)", xml_text(row.name));
    if (comparison.fails_on(row)) {
      ++failures;
      const auto type = comparison.fail_on.contains(row.verdict) ? to_string(row.verdict) : row_marks(row);
      cases += fmt::format(R"(<failure type="{0}" message="{1}">{1}</failure>)", type, account);
    } else if (is_junit_pass(row.verdict)) {
      cases += fmt::format("<system-out>{}</system-out>", account);
    } else {
      ++skips;
      cases += fmt::format(R"(<skipped message="{}"/>)", account);
    }
    cases += "</testcase>\n";
  }
  // A reader of this format sees only the cases, so what fails the whole needs one.
  const std::size_t errors = comparison.interrupted || !comparison.compared_anything() ? 1 : 0;
  if (errors > 0) {
    cases += fmt::format(
        R"(    <testcase classname="clgauge" name="the comparison"><error message="{}"/></testcase>)"
        "\n",
        comparison.interrupted ? "the measuring was interrupted" : "nothing could be compared");
  }
  std::string warnings;
  for (const auto& warning : comparison.warnings) warnings += "warning: " + xml_text(warning) + '\n';
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="clgauge" tests="{}" failures="{}" errors="{}" skipped="{}">
{}    <system-out>{}</system-out>
    <system-err>{}</system-err>
  </testsuite>
</testsuites>
)",
                     comparison.rows.size() + errors, failures, errors, skips, cases,
                     xml_text(joined({estimate_notice(comparison), unjudged_share(comparison)}, " ")),
                     warnings);
}

}  // namespace clgauge
