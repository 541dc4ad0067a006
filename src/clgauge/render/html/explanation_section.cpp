#include <fmt/format.h>

#include "clgauge/render/html/quantity.hpp"
#include "clgauge/render/html/sections.hpp"
#include "clgauge/render/text/explanation_text.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge::page {
namespace {

using enum DataTable::Holds;

DataTable findings_table(const Explanation& explanation) {
  DataTable table{"Where time is lost", {{"Place", name}, {"Cause", prose}, {"Cost"}, {"Remedy", prose}}};
  for (const auto& finding : explanation.findings) {
    table.rows.push_back({{finding.line ? to_string(*finding.line) : "the launch"},
                          {finding.cause},
                          as_time.cell(finding.cost.count()),
                          {finding.remedy}});
  }
  return table;
}

DataTable demands_table(const Explanation& explanation) {
  DataTable table{"The time that each part of the GPU would need alone", {{"Part", name}, {"Time"}}};
  for (const auto& [part, time] : explanation.demands) {
    if (time > 0.01 * explanation.estimate) table.rows.push_back({{part}, as_time.cell(time.count())});
  }
  return table;
}

void add_annotated_sources(const Explanation& explanation, std::vector<DataTable>& tables) {
  const std::string* file = nullptr;
  for (const auto& line : explanation.lines) {
    if (file == nullptr || *file != line.place.file) {
      file = &line.place.file;
      tables.push_back({*file, {{"Line"}, {"Source", code}}});
      for (const auto& column : count_columns()) tables.back().columns.push_back({column.title});
    }
    const bool loses_time = std::ranges::count(explanation.findings, line.place, &Finding::line) > 0;
    auto& cells = tables.back().rows.emplace_back();
    cells.push_back({std::to_string(line.place.number), static_cast<double>(line.place.number)});
    cells.push_back({line.text, {}, loses_time ? "bad" : ""});
    for (const auto& column : count_columns()) cells.push_back({column.cell(line.counts)});
  }
}

Section explanation_section(const Explanation& explanation, const std::string& label) {
  Section section{label + explanation.name, bound_in_words(explanation)};
  section.tiles = {
      {"Estimate", format_time(explanation.estimate), "for " + explanation.modelled_device},
      {"Bound by", explanation.demands.front().part, "from " + coverage_in_words(explanation.coverage)}};
  section.notices = coverage_caveats(explanation.coverage);
  if (explanation.on_device) section.summary += ' ' + device_facts_in_words(*explanation.on_device);
  if (!explanation.findings.empty()) section.tables.push_back(findings_table(explanation));
  add_annotated_sources(explanation, section.tables);
  section.tables.push_back(demands_table(explanation));
  return section;
}

}  // namespace

std::vector<Section> explanation_sections(const ExplanationReport& report) {
  std::vector<Section> sections;
  if (report.versus) sections.push_back({"A against B", joined(versus_in_words(report), " ")});
  for (std::size_t i = 0; i < report.explanations.size(); ++i)
    sections.push_back(explanation_section(report.explanations[i], !report.versus ? ""
                                                                   : i == 0       ? "A: "
                                                                                  : "B: "));
  return sections;
}

Section check_section(const std::vector<CheckedKernel>& checks, const std::string& file) {
  DataTable kernels{"Kernels", {{"Kernel", name}, {"Faults"}, {"Covered", prose}}};
  DataTable faults{"Faults", {{"Place", name}, {"Kind", word}, {"First seen", prose}}};
  for (const auto& check : checks) {
    const auto covered =
        coverage_in_words(check.coverage) + ". " + joined(coverage_caveats(check.coverage), " ");
    kernels.rows.push_back({{check.name},
                            as_number.cell(static_cast<double>(check.faults.size())),
                            {check.failure.empty() ? covered : "Not checked: " + check.failure}});
    for (const auto& fault : check.faults)
      faults.rows.push_back(
          {{to_string(fault.line)}, {kind_in_words(fault.kind), {}, "bad"}, {fault.message}});
  }
  Section section{"Check: " + file, format_count(faults.rows.size(), "fault") + " in " +
                                        format_count(checks.size(), "kernel") + '.'};
  if (!faults.rows.empty()) section.tables.push_back(std::move(faults));
  section.tables.push_back(std::move(kernels));
  return section;
}

}  // namespace clgauge::page
