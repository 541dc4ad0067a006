#include "clgauge/render/text/explanation_text.hpp"

#include <fmt/format.h>

#include "clgauge/text/strings.hpp"
#include "clgauge/text/table.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

std::string text_line(const std::string& text) { return printable(text) + '\n'; }

std::string findings_as_text(const Explanation& explanation) {
  std::string text;
  for (const auto& finding : explanation.findings) {
    text += text_line(fmt::format("{}{}. It costs about {} ({:.0f}%).",
                                  finding.line ? to_string(*finding.line) + ": " : "The launch has ",
                                  finding.cause, format_time(finding.cost),
                                  100 * (finding.cost / explanation.estimate)));
    text += text_line("  " + finding.remedy);
  }
  return text.empty() ? text : text + '\n';
}

std::string explained_steps_as_text(const Explanation& explanation) {
  Table table(
      {{"kernel", flush_left}, {"launches"}, {"local"}, {"local memory"}, {"occupancy"}, {"estimate"}});
  for (const auto& step : explanation.steps) {
    table.add_row({step.name, fmt::format("{:.0f}", step.launches), to_string(step.local),
                   step.local_bytes > 0 ? format_bytes(step.local_bytes) : "",
                   fmt::format("{:.0f}%", 100 * step.occupancy), format_time(step.time)});
  }
  return table.render() + '\n';
}

std::string annotated_source(const Explanation& explanation) {
  std::vector<Table::Column> columns{{"line"}};
  for (const auto& column : count_columns()) columns.push_back({column.title});
  columns.push_back({"source", flush_left});
  std::string text;
  for (auto line = explanation.lines.begin(); line != explanation.lines.end();) {
    const auto file = line->place.file;
    Table table(columns);
    for (; line != explanation.lines.end() && line->place.file == file; ++line) {
      if (line->counts.instructions < 0.5) continue;
      std::vector cells{std::to_string(line->place.number)};
      for (const auto& column : count_columns()) cells.push_back(column.cell(line->counts));
      cells.push_back(fmt::format("{:.80}", trim(line->text)));
      table.add_row(std::move(cells));
    }
    if (const auto rows = table.render(); !rows.empty()) text += text_line(file) + rows + '\n';
  }
  return text;
}

std::string explanation_as_text(const Explanation& explanation, const std::string& label) {
  auto text = text_line(label + explanation.name);
  text += text_line(fmt::format("Estimate for {}: {}, from a simulation of {}.", explanation.modelled_device,
                                format_time(explanation.estimate), coverage_in_words(explanation.coverage)));
  for (const auto& caveat : coverage_caveats(explanation.coverage)) text += text_line(caveat);
  if (explanation.on_device) text += text_line(device_facts_in_words(*explanation.on_device));
  return text + text_line(bound_in_words(explanation)) + '\n' + findings_as_text(explanation) +
         explained_steps_as_text(explanation) + annotated_source(explanation);
}

std::string versus_as_text(const ExplanationReport& report) {
  Table table({{"", flush_left},
               {"kernel", flush_left},
               {"estimate"},
               {"bound by", flush_left},
               {"measured"},
               {"registers"}});
  for (std::size_t i = 0; i < 2; ++i) {
    const auto& one = report.explanations[i];
    const auto& facts = one.on_device;
    table.add_row({i == 0 ? "A" : "B", one.name, format_time(one.estimate), one.demands.front().part,
                   facts && facts->measurement.ok() ? format_time(facts->measurement.median) : "",
                   facts && facts->resources.registers ? std::to_string(*facts->resources.registers) : ""});
  }
  auto text = table.render() + '\n';
  for (const auto& sentence : versus_in_words(report)) text += text_line(sentence);
  return text + '\n';
}

}  // namespace

std::string check_as_text(const CheckedKernel& check) {
  if (!check.failure.empty()) return text_line(check.name + ": not checked.");
  std::string text;
  for (const auto& fault : check.faults)
    text += text_line(
        fmt::format("{}: {}: {}.", to_string(fault.line), kind_in_words(fault.kind), fault.message));
  text +=
      text_line(fmt::format("{}: {} in {}.", check.name,
                            check.faults.empty() ? "no fault" : format_count(check.faults.size(), "fault"),
                            coverage_in_words(check.coverage)));
  for (const auto& caveat : coverage_caveats(check.coverage)) text += text_line("  " + caveat);
  return text;
}

std::string explanations_as_text(const ExplanationReport& report) {
  std::string text = report.versus ? versus_as_text(report) : "";
  for (std::size_t i = 0; i < report.explanations.size(); ++i)
    text += explanation_as_text(report.explanations[i], !report.versus ? "" : i == 0 ? "A: " : "B: ");
  return text +
         "Counts are of a warp's instructions. Sectors and banks are used/needed for each access, and atomic "
         "and\n"
         "constant are its passes. Splits are the branches at which a warp divides, and idle the work-items "
         "that wait.\n";
}

}  // namespace clgauge
