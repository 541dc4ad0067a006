#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "clgauge/core/version.hpp"
#include "clgauge/formats/comparison_formats.hpp"
#include "clgauge/results/json.hpp"

namespace clgauge {
namespace {

constexpr int comparison_format_version = 1;

std::string number_as_json(std::optional<double> number) {
  return number && std::isfinite(*number) ? fmt::to_string(*number) : "null";
}

std::string side_as_json(const std::optional<ComparedSide>& side) {
  if (!side) return "null";
  return fmt::format(
      R"({{"value":{},"count":{},"unit":"{}"{}}})", number_as_json(side->value), side->count,
      to_string(side->replicate),
      side->tally == Tally::none ? "" : fmt::format(R"(,"tally":"{}")", to_string(side->tally)));
}

// As text, because a tree of 100,000 objects takes longer to build than the comparison does.
void append_row_as_json(std::string& text, const ComparedRow& row) {
  fmt::format_to(
      std::back_inserter(text),
      R"({{"name":{},"verdict":"{}","change":{},"interval":{},"threshold":{},"base":{},"new":{},"note":{},)"
      R"("detectable":{},"unverified":{},"differs":{}}})",
      dump_compact(row.name), to_string(row.verdict), number_as_json(row.change),
      row.interval ? fmt::format("[{},{}]", row.interval->low, row.interval->high) : "null", row.threshold,
      side_as_json(row.base), side_as_json(row.next), dump_compact(row.note), number_as_json(row.detectable),
      row.unverified, row.differs.empty() ? "null" : dump_compact(row.differs));
}

}  // namespace

std::string comparison_as_json(const Comparison& comparison) {
  auto shifts = Json::array();
  for (const auto& [name, file, date, commit, change] : comparison.shifts)
    shifts.push_back(
        {{"name", name}, {"change", change}, {"file", file}, {"date", date}, {"commit", commit}});
  const auto mean = comparison.mean_change();
  auto text = dump_readable(
      {{"format", "compare"},
       {"format_version", comparison_format_version},
       {"version", version()},
       {"base", comparison.base_label},
       {"new", comparison.next_label},
       {"figure", comparison.criteria.figure},
       {"direction", comparison.criteria.higher_is_better ? "higher" : "lower"},
       {"confidence", comparison.criteria.confidence},
       {"estimated_for", comparison.estimated_for.empty() ? Json() : Json(comparison.estimated_for)},
       {"passed", comparison.passed()},
       {"interrupted", comparison.interrupted},
       {"fail_on", comparison.reasons_to_fail()},
       {"unjudged", comparison.unjudged()},
       {"geometric_mean", mean ? Json(*mean) : Json()},
       {"warnings", comparison.warnings},
       {"shifts", shifts},
       {"rows", Json::array()}});
  text.resize(text.rfind(']'));
  const char* separator = "\n    ";
  for (const auto& row : comparison.rows)
    append_row_as_json(text += std::exchange(separator, ",\n    "), row);
  text += "\n  ]\n}\n";
  return text;
}

}  // namespace clgauge
