#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "clgauge/core/version.hpp"
#include "clgauge/formats/comparison_formats.hpp"
#include "clgauge/results/json.hpp"

namespace clgauge {
namespace {

constexpr int comparison_format_version = 1;

std::string side_as_json(const std::optional<ComparedSide>& side) {
  if (!side) return "null";
  return fmt::format(R"({{"value":{},"count":{},"unit":"{}"}})", dump_compact(side->value), side->count,
                     to_string(side->replicate));
}

// As text, because a tree of 100,000 objects takes longer to build than the comparison does.
std::string row_as_json(const ComparedRow& row) {
  return fmt::format(
      R"({{"name":{},"verdict":"{}","change":{},"interval":{},"threshold":{},"base":{},"new":{},"note":{}}})",
      dump_compact(row.name), to_string(row.verdict), row.change ? dump_compact(*row.change) : "null",
      row.interval ? dump_compact({row.interval->low, row.interval->high}) : "null", row.threshold,
      side_as_json(row.base), side_as_json(row.next), dump_compact(row.note));
}

}  // namespace

std::string comparison_as_json(const Comparison& comparison) {
  auto shifts = Json::array();
  for (const auto& [name, file, date, commit, change] : comparison.shifts)
    shifts.push_back(
        {{"name", name}, {"change", change}, {"file", file}, {"date", date}, {"commit", commit}});
  const auto mean = comparison.mean_change();
  auto text = dump_readable({{"format", "compare"},
                             {"format_version", comparison_format_version},
                             {"version", version()},
                             {"base", comparison.base_label},
                             {"new", comparison.next_label},
                             {"figure", comparison.criteria.figure},
                             {"direction", comparison.criteria.higher_is_better ? "higher" : "lower"},
                             {"confidence", comparison.criteria.confidence},
                             {"passed", comparison.passed()},
                             {"interrupted", comparison.interrupted},
                             {"geometric_mean", mean ? Json(*mean) : Json()},
                             {"warnings", comparison.warnings},
                             {"shifts", shifts},
                             {"rows", Json::array()}});
  text.resize(text.rfind(']'));
  const char* separator = "\n    ";
  for (const auto& row : comparison.rows) text += std::exchange(separator, ",\n    ") + row_as_json(row);
  return text + "\n  ]\n}\n";
}

}  // namespace clgauge
