#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "clgauge/render/html/device_charts.hpp"
#include "clgauge/render/html/run_parts.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge::page {
namespace {

DataTable device_facts(const std::vector<DeviceInfo>& devices) {
  using enum DataTable::Holds;
  DataTable table{"As the drivers describe them",
                  {{"Device", name},
                   {"Type", word},
                   {"Driver", prose},
                   {"Compute units"},
                   {"Clock"},
                   {"Memory"},
                   {"Local memory"},
                   {"Largest group"}}};
  for (const auto& device : devices) {
    const auto count = [](std::size_t number) { return as_number.cell(static_cast<double>(number)); };
    table.rows.push_back(
        {{identity_of(device).full_name()},
         {to_string(device.type)},
         {joined({device.platform, device.driver}, " ")},
         count(device.compute_units),
         device.clock_mhz > 0 ? Cell{fmt::format("{} MHz", device.clock_mhz), device.clock_mhz} : Cell(),
         as_bytes.cell(static_cast<double>(device.global_memory_bytes)),
         as_bytes.cell(static_cast<double>(device.local_memory_bytes)),
         count(device.max_group_size)});
  }
  return table;
}

/// The fastest of the rows that `is_wanted`, against its limit.
void add_peak_tile(Section& section, const Run& profile, const std::string& label,
                   bool (*is_wanted)(const std::string&)) {
  // Of a series of sizes, the last stands for all: a cache may serve the others.
  std::map<std::string, const RunRow*> series;
  for (const auto& row : profile.rows) {
    if (row.has_time() && is_wanted(row.name)) series[row.name.substr(0, row.name.find("/size:"))] = &row;
  }
  if (series.empty()) return;
  const auto& [name, peak] =
      *std::ranges::max_element(series, {}, [](const auto& one) { return one.second->rate(); });
  const auto& findings = profile.report.profile;
  section.tiles.push_back({label, peak->quantity().text(peak->figure()),
                           findings && findings->limits.contains(peak->name)
                               ? share_text(peak->rate() / findings->limits.at(peak->name)) + " of the limit"
                               : name});
}

void add_device_tiles(Section& section, const Run& profile) {
  add_peak_tile(section, profile, "FP32", [](const std::string& name) { return name == "compute/fp32"; });
  add_peak_tile(section, profile, "Memory bandwidth", is_stream_row);
  if (const auto& findings = profile.report.profile; findings && !findings->cache_levels.empty()) {
    const auto& levels = findings->cache_levels;
    section.tiles.push_back({"Memory latency", as_time.text(levels.back().latency.count()),
                             "past " + format_count(levels.size() - 1, "cache level")});
  }
  add_peak_tile(section, profile, "Host to device",
                [](const std::string& name) { return name.starts_with("transfer/to_device/"); });
  if (const auto* const launch = profile.timed("launch/latency"))
    section.tiles.push_back(
        {"Launch latency", as_time.text(launch->measurement.median.count()), "from enqueue to completion"});
}

void add_device_charts(Section& section, Runs profiles, const std::vector<RooflineKernel>& kernels) {
  section.add(roofline_chart(profiles, kernels));
  section.add(latency_chart(profiles));
  section.add(roof_share_chart(*profiles.front(), kernels));
  for (auto& chart : peak_charts(profiles)) section.add(std::move(chart));
  section.add(transfer_chart(profiles, "to_device"));
  section.add(transfer_chart(profiles, "from_device"));
}

}  // namespace

Section device_section(const Run& profile, const std::vector<RooflineKernel>& kernels) {
  const auto& device = profile.report.device;
  Section section{
      profile.label,
      joined({device.platform, "driver " + device.driver, format_count(device.compute_units, "compute unit"),
              format_bytes(device.global_memory_bytes), profile.recorded.file, profile.origin()},
             " · "),
      {},
      notices_of(profile)};
  for (const auto& kernel : kernels) {
    const auto devices = compare_devices(kernel.device, identity_of(device));
    const auto notice = fmt::format("warning: kernels under these roofs ran {}.", devices.phrase());
    if (!devices.is_same() && std::ranges::count(section.notices, notice) == 0)
      section.notices.push_back(notice);
  }
  add_device_tiles(section, profile);
  add_device_charts(section, std::array{&profile}, kernels);
  std::vector<const RunRow*> not_yet_drawn;
  for (const auto& row : profile.rows) {
    constexpr std::array drawn{"latency/chase/", "sweep/roofline/", "transfer/to_device/",
                               "transfer/from_device/"};
    if (std::ranges::none_of(drawn, [&](const char* prefix) { return row.name.starts_with(prefix); }))
      not_yet_drawn.push_back(&row);
  }
  add_family_charts(section, not_yet_drawn, profile);
  section.tables.push_back(benchmarks_table(profile));
  return section;
}

Section devices_side_by_side(Runs profiles) {
  Section section{"Devices side by side"};
  std::vector<DeviceInfo> devices;
  for (const auto* const profile : profiles) {
    section.summary = joined({section.summary, profile->label}, " · ");
    devices.push_back(profile->report.device);
  }
  add_device_charts(section, profiles, {});
  section.tables = {device_facts(devices), side_by_side_table(profiles, true)};
  return section;
}

Section device_list_section(const std::vector<DeviceInfo>& devices, const std::string& file) {
  return {.title = "Devices",
          .summary = format_count(devices.size(), "device") + " · " + file,
          .tables = {device_facts(devices)}};
}

}  // namespace clgauge::page
