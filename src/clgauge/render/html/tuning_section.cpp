#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "clgauge/formats/tune_file.hpp"
#include "clgauge/render/html/search_charts.hpp"
#include "clgauge/render/html/sections.hpp"
#include "clgauge/render/text/run_tables.hpp"
#include "clgauge/render/text/tune_tables.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge::page {
namespace {

std::string winner_rates(const Tuning& tuning) {
  return format_rates({.counters = rate_counters(tuning.work, tuning.best->measurement.median)});
}

std::optional<double> speed_up_over(const std::optional<TuningTrial>& other) {
  return other && other->measurement.ok() && other->vs_best > 0 ? std::optional(other->vs_best)
                                                                : std::nullopt;
}

std::vector<Tile> tuning_tiles(const Tuning& tuning, const Search& search) {
  std::vector<Tile> tiles;
  if (tuning.best)
    tiles.push_back({tuning.interrupted ? "Best so far" : "Winner", time_text(tuning.best->measurement),
                     winner_rates(tuning)});
  if (!tuning.best) tiles.push_back({"Winner", "none", "no candidate is correct", "bad"});
  for (const auto& [name, other] :
       {std::pair(search.baseline_name, tuning.baseline), {"heuristic", tuning.heuristic}}) {
    if (const auto gain = speed_up_over(other))
      tiles.push_back({"Speed-up over the " + name, as_ratio.text(*gain),
                       "which takes " + as_time.text(other->measurement.median.count())});
  }
  tiles.push_back({"Candidates tried", std::to_string(tuning.trials.size()),
                   fmt::format("of {}{}, in {:.1f} s", tuning.space_size_is_estimate ? "about " : "",
                               tuning.space_size, tuning.elapsed.count())});
  std::map<Status, std::size_t> failures;
  for (const auto& trial : tuning.trials) ++failures[trial.measurement.status];
  const auto failed = tuning.trials.size() - failures[Status::ok];
  failures.erase(Status::ok);
  std::string causes;
  for (const auto& [status, count] : failures)
    causes = joined({causes, fmt::format("{} {}", count, to_string(status))}, ", ");
  if (failed > 0) tiles.push_back({"Failed", std::to_string(failed), causes, "bad"});
  return tiles;
}

std::vector<std::string> tuning_notices(const Tuning& tuning) {
  std::vector<std::string> notices;
  if (tuning.interrupted) notices.emplace_back("The search was interrupted, and had no final race.");
  if (tuning.standard == Standard::first_candidate)
    notices.emplace_back("With no reference, outputs were only held against the first candidate's.");
  if (!tuning.best) return notices;
  if (tuning.best->past_stated_limit)
    notices.emplace_back(
        "The winner's local size is past the limit that the driver states for the kernel, though it runs "
        "correctly.");
  for (const auto& warning : tuning.best->measurement.warnings) notices.push_back("warning: " + warning);
  return notices;
}

std::string trial_remarks(const Tuning& tuning, const Search& search, const TuningTrial& trial) {
  const auto is = [&](const std::optional<TuningTrial>& other) { return is_same_candidate(trial, other); };
  return joined({is(tuning.best) ? "winner" : "", trial.tied ? "tied" : "",
                 is(tuning.baseline) ? search.baseline_name : "", is(tuning.heuristic) ? "heuristic" : "",
                 trial.past_stated_limit ? "past the stated limit" : "", trial.measured_on,
                 trial.measurement.message.substr(0, 300)},
                ", ");
}

Cell setting_cell(const Setting* setting) {
  if (setting == nullptr) return {};
  auto text = to_string(*setting);
  const auto number = parse_number(text);
  return {std::move(text), number};
}

DataTable trials_table(const std::string& title, const std::vector<TuningTrial>& trials, const Tuning& tuning,
                       const Search& search) {
  DataTable table{title, {{"#"}}};
  std::vector<std::string> parameters;
  for (const auto& factor : search.factors) {
    if (!factor.is_local) parameters.push_back(factor.name);
  }
  for (const auto& name : parameters) table.columns.push_back({name});
  table.columns.insert(
      table.columns.end(),
      {{"Local"}, {"Time"}, {"Interval"}, {"Over the fastest"}, {"Notes", DataTable::Holds::prose}});
  for (const auto& trial : trials) {
    const auto& time = trial.measurement;
    std::vector<Cell> cells{as_number.cell(static_cast<double>(table.rows.size() + 1))};
    for (const auto& name : parameters) cells.push_back(setting_cell(find_setting(trial.parameters, name)));
    cells.insert(
        cells.end(),
        {{!trial.local.empty()             ? to_string(trial.local)
          : search.is_replay || !time.ok() ? ""
                                           : "driver"},
         time.ok() ? as_time.cell(time.median.count()) : Cell{to_string(time.status), {}, "bad"},
         time.ok() ? Cell{format_uncertainty(time), time.uncertainty()} : Cell(),
         time.ok() ? as_ratio.cell(trial.vs_best > 0 ? trial.vs_best : time.median.count() / search.least)
                   : Cell(),
         {trial_remarks(tuning, search, trial)}});
    table.rows.push_back(std::move(cells));
  }
  const auto ratio_column = table.columns.size() - 2;
  std::ranges::stable_sort(table.rows, {},
                           [&](const auto& row) { return row[ratio_column].order.value_or(INFINITY); });
  return table;
}

}  // namespace

Section tuning_section(const Tuning& tuning, const std::string& device) {
  const Search search(tuning, joined({tuning_title(tuning), device}, " · "));
  Section section{"Tuning of " + tuning_title(tuning),
                  joined({tuning.best ? "Winner: " + search.candidate(*tuning.best) : "", device,
                          tuning.strategy.empty() ? "" : "strategy " + tuning.strategy,
                          search.is_replay ? "replayed" : ""},
                         " · "),
                  tuning_tiles(tuning, search), tuning_notices(tuning)};
  section.add(local_size_chart(search));
  section.add(progress_chart(search));
  section.add(local_size_map(search));
  section.add(parameter_map(search));
  for (auto& chart : effect_charts(search)) section.add(std::move(chart));
  section.tables = {trials_table("The final race", tuning.leaders, tuning, search),
                    trials_table("All trials", tuning.trials, tuning, search)};
  return section;
}

Section tunings_overview(const std::vector<Tuning>& tunings, const std::string& file) {
  using enum DataTable::Holds;
  DataTable table{
      "Winners",
      {{"Tuning", name}, {"Device", prose}, {"Winner", prose}, {"Time"}, {"Rate"}, {"Speed-up"}, {"Trials"}}};
  const auto devices = device_labels(tunings);
  for (const auto& tuning : tunings) {
    const auto& device = devices[table.rows.size()];
    auto& cells =
        table.rows.emplace_back(std::vector<Cell>{{tuning_title(tuning)}, {device}, {"none", {}, "bad"}});
    if (!tuning.best) continue;
    const auto gain = speed_up_over(tuning.baseline);
    cells.back() = {joined({to_string(tuning.best->parameters),
                            tuning.best->local.empty() ? "" : "local " + to_string(tuning.best->local)},
                           ", ")};
    cells.insert(cells.end(), {as_time.cell(tuning.best->measurement.median.count()),
                               {winner_rates(tuning)},
                               gain ? as_ratio.cell(*gain) : Cell(),
                               as_number.cell(static_cast<double>(tuning.trials.size()))});
  }
  return {.title = "Tunings",
          .summary = format_count(tunings.size(), "tuning") + " · " + file,
          .tables = {std::move(table)}};
}

}  // namespace clgauge::page
