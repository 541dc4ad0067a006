#include "clgauge/render/text/trace_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "clgauge/core/local_size.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/table.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

using Cells = std::vector<std::string>;
constexpr std::size_t max_trace_rows = 20;
constexpr std::size_t max_cell_bytes = 44;

/// The first rows, and a blank line.
std::string short_table(std::vector<Table::Column> columns, const std::vector<Cells>& rows) {
  if (rows.empty()) return {};
  Table table(std::move(columns));
  for (std::size_t i = 0; i < std::min(rows.size(), max_trace_rows); ++i) table.add_row(rows[i]);
  if (rows.size() <= max_trace_rows) return table.render() + '\n';
  return table.render() +
         fmt::format("and {} more; the --out file has all\n\n", rows.size() - max_trace_rows);
}

std::string shortened(const std::string& text) {
  if (text.size() <= max_cell_bytes) return text;
  auto end = max_cell_bytes - 3;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not inside a UTF-8 character.
  return text.substr(0, end) + "...";
}

std::string local_text(const Extent& local) { return to_string(LocalSize::or_driver(local)); }

std::string range_text(const layer::Shape& shape) {
  if (shape.global.empty()) return "various";
  return to_string(shape.global) +
         (shape.offset.empty() ? "" : fmt::format(" from {}", fmt::join(shape.offset, ",")));
}

Cells operation_cells(const TraceSummary& summary, const TraceSummary::Operation& row, const Cells& more) {
  const auto if_timed = [&](const std::string& text) { return row.timed_calls > 0 ? text : ""; };
  Cells cells{row.name,
              summary.devices.size() > 1 ? std::to_string(row.device) : "",
              std::to_string(row.calls),
              if_timed((row.is_estimated ? "~" : "") + format_time(row.total)),
              if_timed(format_time(row.median)),
              if_timed(fmt::format("{:.1f}%", 100 * row.share))};
  cells.insert(cells.end(), more.begin(), more.end());
  return cells;
}

std::string kernel_table(const TraceSummary& summary) {
  std::vector<Cells> rows;
  rows.reserve(summary.kernels.size());
  for (const auto& row : summary.kernels) {
    rows.push_back(operation_cells(summary, row,
                                   {range_text({row.global}), row.local ? local_text(*row.local) : "various",
                                    row.is_tuned ? "tuned" : ""}));
  }
  return short_table({{"kernel", flush_left},
                      {"device"},
                      {"calls"},
                      {"total"},
                      {"median"},
                      {"share"},
                      {"global"},
                      {"local"},
                      {""}},
                     rows);
}

std::string transfer_table(const TraceSummary& summary) {
  std::vector<Cells> rows;
  rows.reserve(summary.transfers.size());
  for (const auto& row : summary.transfers) {
    rows.push_back(
        operation_cells(summary, row,
                        {row.bytes > 0 ? format_bytes(row.bytes) : "",
                         row.bytes_per_second() > 0 ? format_rate(row.bytes_per_second(), "B/s") : "",
                         name_of(row.host_memory)}));
  }
  return short_table({{"transfer", flush_left},
                      {"device"},
                      {"calls"},
                      {"total"},
                      {"median"},
                      {"share"},
                      {"bytes"},
                      {"rate"},
                      {"host memory", flush_left}},
                     rows);
}

std::string build_table(const TraceSummary& summary) {
  std::vector<Cells> rows;
  for (const auto& row : summary.builds) {
    const auto names =
        row.kernels.empty() ? "(not launched)" : fmt::format("{}", fmt::join(row.kernels, ", "));
    rows.push_back({shortened(names), std::to_string(row.count),
                    row.failures > 0 ? std::to_string(row.failures) : "", format_time(row.total),
                    row.from_source ? "" : "binary", trim(row.options)});
  }
  return short_table({{"program of", flush_left},
                      {"builds"},
                      {"failed"},
                      {"total"},
                      {"from", flush_left},
                      {"options", flush_left}},
                     rows);
}

std::string device_lines(const TraceSummary& summary) {
  std::string text;
  for (std::size_t i = 0; i < summary.devices.size(); ++i) {
    const auto& [name, shares_memory, busy, idle, is_estimated, is_timed] = summary.devices[i];
    text += fmt::format("Device{}: {}\n", summary.devices.size() > 1 ? fmt::format(" {}", i) : "",
                        printable(name));
    if (!is_timed) text += "  not timed, which costs the program least. For times, add --timing sampled\n";
    if (busy.count() <= 0) continue;
    text +=
        fmt::format("  busy {0}{1}, idle {0}{2} ({3:.1f}%) between its first command and its last{4}\n",
                    is_estimated ? "~" : "", format_time(busy), format_time(idle), 100 * idle / (busy + idle),
                    summary.captures ? ", with the pauses for capturing" : "");
  }
  return text;
}

/// Launches of one kernel that were left out for one reason share a row.
std::string capture_text(const TraceSummary& summary) {
  std::vector<Cells> specs;
  std::vector<Cells> others;
  std::set<std::string> listed;
  std::vector<Cells> with_macros;
  for (const auto& [launch, kernel, shape, spec, reason, macros] : *summary.captures) {
    if (!macros.empty()) with_macros.push_back({kernel, to_string(macros)});
    if (!spec.empty()) specs.push_back({kernel, range_text(shape), spec, reason});
    if (spec.empty() && listed.insert(kernel + reason).second) others.push_back({kernel, reason});
  }
  return short_table({{"captured", flush_left},
                      {"global"},
                      {"spec", flush_left},
                      {"its local size stays, since", flush_left}},
                     specs) +
         short_table({{"macros of", flush_left}, {"which a recipe may vary", flush_left}}, with_macros) +
         short_table({{"not captured", flush_left}, {"reason", flush_left}}, others) +
         (specs.empty() ? "Nothing was captured." : "Next: " + printable(summary.tune_command)) + "\n\n";
}

std::string change_text(const TraceSummary& summary) {
  std::vector<Cells> changed;
  std::vector<Cells> others;
  for (const auto& [launch, kernel, shape, launches, tuned_local, reason, tuned_global, parameters] :
       *summary.changes) {
    if (launches > 0) {
      changed.push_back({kernel, range_text(shape), local_text(shape.local), local_text(tuned_local),
                         std::to_string(launches),
                         joined({to_string(parameters),
                                 tuned_global == shape.global ? "" : "global " + to_string(tuned_global)},
                                ", ")});
    }
    if (!reason.empty()) others.push_back({kernel, range_text(shape), reason});
  }
  return short_table({{"changed", flush_left},
                      {"global"},
                      {"own local"},
                      {"tuned"},
                      {"launches"},
                      {"with", flush_left}},
                     changed) +
         short_table({{"left alone", flush_left}, {"global"}, {"reason", flush_left}}, others) +
         (changed.empty() ? "No launch was changed.\n\n" : "");
}

}  // namespace

std::string trace_as_text(const TraceSummary& summary) {
  const auto& [status, signal, elapsed] = summary.ending;
  auto text =
      fmt::format("clgauge trace: {} {} after {}{}\n", printable(summary.command.front()),
                  signal != 0 ? fmt::format("died of signal {} ({})", signal, ::strsignal(signal))
                              : fmt::format("exited with status {}", status),
                  format_time(elapsed),
                  summary.processes > 1 ? fmt::format("; {} processes used OpenCL", summary.processes) : "");
  text +=
      device_lines(summary) + '\n' + kernel_table(summary) + transfer_table(summary) + build_table(summary);
  if (std::ranges::any_of(summary.devices, &TraceSummary::Device::is_estimated))
    text += "~ is estimated from a sample of the launches. --timing all times each, which slows a GPU.\n\n";
  if (summary.captures && !summary.captures->empty()) text += capture_text(summary);
  if (summary.changes && !summary.changes->empty()) text += change_text(summary);
  for (std::size_t i = 0; i < std::min(summary.hints.size(), max_trace_rows); ++i)
    text += "hint: " + printable(summary.hints[i].message) + '\n';
  for (const auto& warning : summary.warnings) text += "warning: " + printable(warning) + '\n';
  return trim(text);
}

}  // namespace clgauge
