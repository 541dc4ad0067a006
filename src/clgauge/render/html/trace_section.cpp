#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "clgauge/render/html/bar_chart.hpp"
#include "clgauge/render/html/sections.hpp"
#include "clgauge/render/html/text_width.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge::page {
namespace {

using Operation = SavedTrace::Operation;
using Lane = SavedTrace::Lane;
using Span = SavedTrace::Span;

constexpr std::size_t most_trace_rows = 20;

Style activity_style(SavedTrace::Activity activity) {
  return {nth_style(static_cast<std::size_t>(activity)).colour, Shape::block};
}

template <class Rows>
std::vector<LegendEntry> activity_legend(const Rows& rows) {
  std::set<SavedTrace::Activity> activities;
  for (const auto& row : rows) activities.insert(row.activity);
  std::vector<LegendEntry> legend;
  legend.reserve(activities.size());
  for (const auto activity : activities) legend.push_back({to_string(activity), activity_style(activity)});
  return legend;
}

std::string total_text(double total, bool is_estimated) {
  return (is_estimated ? "~" : "") + as_time.text(total);
}

Chart totals_chart(Heading heading, std::vector<Operation> operations) {
  double sum = 0;
  for (const auto& operation : operations) sum += operation.total;
  if (sum <= 0) return {};
  if (operations.size() > most_trace_rows)
    heading.caption += fmt::format(" The longest {} of {}.", most_trace_rows, operations.size());
  operations.resize(std::min(operations.size(), most_trace_rows));
  BarChart chart{std::move(heading),
                 {"total time", as_time, Spacing::from_zero},
                 Width::full,
                 activity_legend(operations)};
  for (const auto& one : operations) {
    const auto total = total_text(one.total, one.is_estimated);
    const bool has_twin = std::ranges::count(operations, one.name, &Operation::name) > 1;
    chart.rows.push_back(
        {joined({one.name, has_twin ? one.detail : ""}, ", "),
         {{one.total, fmt::format("{} · {}", total, share_text(one.total / sum)),
           joined({one.name, one.detail, one.device, fmt::format("{} in {:.0f} calls", total, one.calls)},
                  "\n"),
           activity_style(one.activity)}}});
  }
  return draw(chart);
}

/// Spans that would touch on the page are drawn as one.
void paint_lane(Canvas& canvas, const Axis& axis, const Lane& lane, double top) {
  for (auto span = lane.spans.begin(); span != lane.spans.end();) {
    const auto first = span;
    Span whole = *first;
    double busy = 0;
    for (; span != lane.spans.end() &&
           axis.at(span->start) <= std::max(axis.at(whole.end), axis.at(whole.start) + 1) + 0.5;
         ++span) {
      whole.end = std::max(whole.end, span->end);
      busy += span->end - span->start;
    }
    canvas.begin_tip(fmt::format("{}\n{} in {}\nfrom {} to {}", lane.name, as_time.text(busy),
                                 format_count(static_cast<std::size_t>(span - first), "call"),
                                 as_time.text(whole.start), as_time.text(whole.end)));
    const double left = axis.at(whole.start);
    canvas.rectangle({left, top + 4, std::max(axis.at(whole.end), left + 1), top + 18},
                     "fill " + activity_style(lane.activity).colour);
    canvas.end_tip();
  }
}

Chart timeline_chart(Heading heading, const std::vector<Lane>& lanes, const std::string& origin, double end) {
  constexpr double lane_height = 22;
  if (lanes.empty()) return {};
  Canvas canvas(std::move(heading), Width::full, activity_legend(lanes));
  double names_width = 0;
  for (const auto& lane : lanes) names_width = std::clamp(text_width(lane.name), names_width, 300.0);
  const Box frame{Canvas::margin + names_width + 10, canvas.top(), canvas.right() - 6,
                  canvas.top() + lane_height * static_cast<double>(lanes.size())};
  const Axis axis({"time since " + origin, as_time, Spacing::from_zero}, {end}, frame.left, frame.right);
  const double bottom = axis.draw_below(canvas, frame);
  double top = frame.top;
  for (const auto& lane : lanes) {
    canvas.text({frame.left - 10, top + lane_height / 2}, fitted(lane.name, names_width), Anchor::end);
    paint_lane(canvas, axis, lane, top);
    top += lane_height;
  }
  return std::move(canvas).finish(bottom);
}

void add_timelines(Section& section, SavedTrace& trace, const std::string& subject) {
  auto lanes = std::move(trace.lanes);
  const auto lane_count = lanes.size();
  std::ranges::stable_sort(lanes, {}, [](const Lane& lane) {
    double busy = 0;
    for (const auto& span : lane.spans) busy += span.end - span.start;
    return -busy;
  });
  lanes.resize(std::min(lane_count, most_trace_rows));
  std::ranges::stable_sort(lanes, {}, [](const Lane& lane) { return lane.spans.front().start; });
  const bool is_sampled = std::ranges::any_of(trace.devices, &SavedTrace::Device::is_estimated);
  const auto caption = joined(
      {"Calls closer than a pixel merge. Perfetto opens the same file, and shows each.",
       is_sampled ? "Launches that sampling skipped are missing." : "",
       lane_count > lanes.size() ? fmt::format("The longest {} of {} names.", lanes.size(), lane_count) : ""},
      " ");
  section.add(timeline_chart({"Timeline", subject, caption}, lanes, "the program started", trace.elapsed));

  // Starting up and building often leave the device's work a sliver of the whole.
  std::erase_if(lanes, [](const Lane& lane) { return lane.activity == SavedTrace::Activity::build; });
  Span active{INFINITY, 0};
  for (const auto& lane : lanes)
    active = {std::min(active.start, lane.spans.front().start), std::max(active.end, lane.spans.back().end)};
  if (active.end - active.start > trace.elapsed / 2) return;
  for (auto& lane : lanes) {
    for (auto& span : lane.spans) span = {span.start - active.start, span.end - active.start};
  }
  section.add(timeline_chart({"Timeline of the device's work", subject}, lanes, "the first command",
                             active.end - active.start));
}

DataTable operations_table(const std::vector<Operation>& operations) {
  using enum DataTable::Holds;
  DataTable table{"Kernels, transfers and builds",
                  {{"Name", name},
                   {"Kind", word},
                   {"Calls"},
                   {"Total"},
                   {"Median"},
                   {"Bytes"},
                   {"Rate"},
                   {"Details", prose}}};
  for (const auto& one : operations) {
    table.rows.push_back(
        {{one.name},
         {to_string(one.activity)},
         as_number.cell(one.calls),
         one.total > 0 ? Cell{total_text(one.total, one.is_estimated), one.total} : Cell(),
         one.median > 0 ? as_time.cell(one.median) : Cell(),
         one.bytes > 0 ? as_bytes.cell(one.bytes) : Cell(),
         one.bytes > 0 && one.total > 0 ? as_rate("B/s").cell(1e9 * one.bytes / one.total) : Cell(),
         {joined({one.detail, one.device}, "; ")}});
  }
  return table;
}

std::vector<Tile> trace_tiles(const SavedTrace& trace) {
  std::vector<Tile> tiles{{"Elapsed", as_time.text(trace.elapsed), trace.ending}};
  for (const auto& [label, activity] : {std::pair("Kernels", SavedTrace::Activity::kernel),
                                        {"Transfers", SavedTrace::Activity::transfer},
                                        {"Builds", SavedTrace::Activity::build}}) {
    Operation sum{activity, "", ""};
    for (const auto& one : trace.operations) {
      if (one.activity != activity) continue;
      sum.total += one.total;
      sum.calls += one.calls;
      sum.is_estimated = sum.is_estimated || one.is_estimated;
    }
    if (sum.calls > 0)
      tiles.push_back({label, total_text(sum.total, sum.is_estimated),
                       fmt::format("in {:.0f} call{}", sum.calls, sum.calls == 1 ? "" : "s")});
  }
  for (const auto& device : trace.devices) {
    if (device.busy <= 0) continue;
    tiles.push_back({trace.devices.size() > 1 ? "Idle: " + device.name : "Device idle",
                     (device.is_estimated ? "~" : "") + share_text(device.idle / (device.busy + device.idle)),
                     "from first command to last"});
  }
  return tiles;
}

}  // namespace

Section trace_section(SavedTrace trace) {
  std::ranges::stable_sort(trace.operations, {}, [](const Operation& one) { return -one.total; });
  const auto program =
      trace.command.empty() ? "" : std::filesystem::path(trace.command.front()).filename().string();
  std::string devices;
  for (const auto& device : trace.devices) devices = joined({devices, device.name}, ", ");
  Section section{"Trace of " + program,
                  joined({joined(trace.command, " ").substr(0, 300), devices, trace.file}, " · "),
                  trace_tiles(trace), trace.notices};
  const auto subject = joined({program, devices}, " · ");
  auto on_device = trace.operations;
  std::erase_if(on_device, [](const Operation& one) { return one.activity == SavedTrace::Activity::build; });
  const bool is_sampled = std::ranges::any_of(on_device, &Operation::is_estimated);
  section.add(
      totals_chart({"Where the device's time went", subject,
                    is_sampled ? "Builds run on the host. ~ is estimated from a sample of the launches."
                               : "Builds run on the host."},
                   std::move(on_device)));
  add_timelines(section, trace, subject);
  section.tables.push_back(operations_table(trace.operations));
  return section;
}

}  // namespace clgauge::page
