#include "clgauge/results/criteria.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include "clgauge/os/files.hpp"
#include "clgauge/results/run_report.hpp"
#include "clgauge/spec/field.hpp"
#include "clgauge/spec/limits.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

double percentage_in(const Field& field) {
  const auto* const text = field.get_if<std::string>();
  if (text == nullptr) field.fail("this is not a percentage", "Write it in quotes, as \"5%\".");
  return parse_percentage(*text, field.place());
}

}  // namespace

bool Criteria::Rule::matches(const std::string& name) const {
  const auto fits = [&](const std::string& text) {
    return pattern == text || ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
  };
  const bool has_suffix = name.ends_with(manual_time_suffix) || name.ends_with("/real_time");
  return fits(name) || (has_suffix && fits(name.substr(0, name.rfind('/'))));
}

std::optional<double> Criteria::threshold_for(const std::string& name) const {
  for (const auto& rule : rules) {
    if (rule.matches(name)) return rule.threshold;
  }
  return threshold;
}

// A bare 0.5 could be 0.5% or 50%.
double parse_percentage(std::string_view text, const std::string& place) {
  const auto digits = trim(text);
  const auto number = digits.ends_with('%') ? parse_number(trim(digits.substr(0, digits.size() - 1)))
                      : digits == "0"       ? std::optional(0.0)
                                            : std::nullopt;
  if (number && *number >= 0) return *number / 100;
  fail_at(place, fmt::format("'{}' is not a percentage of 0 or more", printable(text)),
          "Write it with its sign, as 5% or 0.5%.");
}

void read_thresholds(const std::filesystem::path& file, Criteria& criteria) {
  const auto name = file.string();
  const auto document = parse_document(read_text(file, max_spec_bytes), name);
  const Field root(document, name);
  root.allow_only({"threshold", "thresholds"});
  if (const auto threshold = root.find("threshold"))
    criteria.threshold = criteria.threshold.value_or(percentage_in(*threshold));
  if (const auto rules = root.find("thresholds")) {
    for (const auto& rule : rules->members()) criteria.rules.push_back({rule.key(), percentage_in(rule)});
  }
}

}  // namespace clgauge
