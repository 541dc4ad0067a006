#include <fmt/format.h>

#include "clgauge/formats/comparison_formats.hpp"
#include "clgauge/render/text/markup.hpp"

namespace clgauge {
namespace {

std::string junit_account(const ComparedRow& row, const Criteria& criteria) {
  auto text = to_string(row.verdict);
  if (row.base && row.next)
    text += fmt::format(": {} to {}", format_side(row.base, criteria), format_side(row.next, criteria));
  if (row.change) text += ", " + format_change(row.change);
  if (row.interval) text += fmt::format(" ({})", format_interval(row.interval));
  return xml_text(row.note.empty() ? text : text + "; " + row.note);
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
    if (comparison.fail_on.contains(row.verdict)) {
      ++failures;
      cases +=
          fmt::format(R"(<failure type="{0}" message="{1}">{1}</failure>)", to_string(row.verdict), account);
    } else if (is_junit_pass(row.verdict)) {
      cases += fmt::format("<system-out>{}</system-out>", account);
    } else {
      ++skips;
      cases += fmt::format(R"(<skipped message="{}"/>)", account);
    }
    cases += "</testcase>\n";
  }
  std::string warnings;
  for (const auto& warning : comparison.warnings) warnings += "warning: " + xml_text(warning) + '\n';
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="clgauge" tests="{}" failures="{}" errors="0" skipped="{}">
{}    <system-err>{}</system-err>
  </testsuite>
</testsuites>
)",
                     comparison.rows.size(), failures, skips, cases, warnings);
}

}  // namespace clgauge
