#include <fmt/format.h>

#include <algorithm>

#include "clgauge/render/text/comparison_text.hpp"
#include "clgauge/render/text/explanation_text.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

/// "16.8M"
std::string short_count(double count) {
  if (count < 0.5) return {};
  const char* prefix = "";
  for (const auto* const next : {"k", "M", "G", "T"}) {
    if (count < 999.5) break;
    count /= 1000;
    prefix = next;
  }
  return fmt::format("{:.3g}{}", count, prefix);
}

/// "32/4", for each request.
std::string used_and_needed(double used, double needed, double requests) {
  return requests > 0 ? fmt::format("{:.3g}/{:.3g}", used / requests, needed / requests) : "";
}

std::string mean_of_requests(double passes, double requests) {
  return requests > 0 ? fmt::format("{:.3g}", passes / requests) : "";
}

}  // namespace

const std::vector<CountColumn>& count_columns() {
  static const std::vector<CountColumn> columns{
      {"all", [](const Counts& line) { return short_count(line.instructions); }},
      {"fp64", [](const Counts& line) { return short_count(line.fp64 + line.fp64_conversions); }},
      {"fp32", [](const Counts& line) { return short_count(line.fp32); }},
      {"int", [](const Counts& line) { return short_count(line.integer); }},
      {"special", [](const Counts& line) { return short_count(line.special); }},
      {"sectors",
       [](const Counts& line) {
         return used_and_needed(line.sectors, line.sectors_needed, line.global_requests);
       }},
      {"banks",
       [](const Counts& line) {
         return used_and_needed(line.bank_passes, line.bank_passes_needed, line.local_requests);
       }},
      {"atomic",
       [](const Counts& line) {
         return mean_of_requests(line.global_atomic_passes + line.local_atomic_passes,
                                 line.global_atomics + line.local_atomics);
       }},
      {"constant",
       [](const Counts& line) { return mean_of_requests(line.constant_passes, line.constant_requests); }},
      {"private", [](const Counts& line) { return short_count(line.private_requests); }},
      {"splits",
       [](const Counts& line) {
         return line.divergent_branches > 0.005 * line.branches
                    ? fmt::format("{:.0f}%", 100 * line.divergent_branches / line.branches)
                    : "";
       }},
      {"idle", [](const Counts& line) {
         return line.idle_instructions > 0.005 * line.instructions
                    ? fmt::format("{:.0f}%", 100 * line.idle_instructions / line.instructions)
                    : "";
       }}};
  return columns;
}

std::string coverage_in_words(const Coverage& coverage) {
  const auto groups = format_count(coverage.groups, "work-group");
  auto text = coverage.groups_run == coverage.groups
                  ? (coverage.groups == 1 ? "the one work-group" : "all " + groups)
                  : fmt::format("{} of {} ({:.2g}%)", coverage.groups_run, groups,
                                std::min(100 * static_cast<double>(coverage.groups_run) /
                                             static_cast<double>(coverage.groups),
                                         99.0));
  if (coverage.launches_run < coverage.launches)
    return text + fmt::format(" in {} of {} launches", coverage.launches_run, coverage.launches);
  return coverage.launches > 1 ? text + fmt::format(" in all {} launches", coverage.launches) : text;
}

std::vector<std::string> coverage_caveats(const Coverage& coverage) {
  std::vector<std::string> caveats;
  if (coverage.skipped_rounds)
    caveats.emplace_back("Long loops ran only their first and last rounds, and a few between.");
  if (coverage.met_unknown_values)
    caveats.emplace_back("What depends on values from the work that was left out went unchecked.");
  if (coverage.was_cut_short)
    caveats.emplace_back(
        "A work-group was stopped before its end. Its loop is endless, or too long to simulate.");
  return caveats;
}

std::string kind_in_words(KernelFault::Kind kind) {
  auto words = to_string(kind);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string bound_in_words(const Explanation& explanation) {
  const auto& demands = explanation.demands;
  auto text = fmt::format("Bound by {} ({})", demands[0].part, format_time(demands[0].time));
  if (demands.size() > 1)
    text += fmt::format(", then {} ({})", demands[1].part, format_time(demands[1].time));
  // A loss that is named has its own remedy.
  const bool has_large_loss =
      !explanation.findings.empty() && explanation.findings.front().cost > 0.2 * explanation.estimate;
  return text + (has_large_loss ? "." : ". " + explanation.advice);
}

std::string device_facts_in_words(const DeviceFacts& facts) {
  const auto& [device, measurement, resources, occupancy, roof_share] = facts;
  if (!measurement.ok())
    return fmt::format("On {}: {}: {}", device, to_string(measurement.status), measurement.message);
  const auto percent = [](const std::optional<double>& share, const char* words) {
    return share ? fmt::format("{:.0f}% {}", 100 * *share, words) : "";
  };
  return fmt::format(
      "Measured on {}: {}.", device,
      joined({format_time(measurement.median), percent(roof_share, "of the roof"),
              resources.registers ? format_count(*resources.registers, "register") : "",
              resources.spill_bytes ? format_bytes(*resources.spill_bytes) + " spilled" : "",
              resources.private_bytes > 0 ? format_bytes(resources.private_bytes) + " of private memory" : "",
              format_bytes(resources.local_bytes) + " of local memory", percent(occupancy, "occupancy")},
             ", "));
}

std::vector<std::string> versus_in_words(const ExplanationReport& report) {
  const auto& [difference, race] = *report.versus;
  const double ratio = report.explanations[1].estimate / report.explanations[0].estimate;
  std::vector<std::string> sentences;
  if (difference.empty()) {
    sentences.push_back(
        fmt::format("By the estimate, A and B are alike: B is {}.", format_change(ratio - 1)));
  } else {
    sentences.push_back(fmt::format("By the estimate, {} takes {:.3g} times as long as {}, because of",
                                    ratio > 1 ? "B" : "A", std::max(ratio, 1 / ratio),
                                    ratio > 1 ? "A" : "B"));
    sentences.push_back(difference + '.');
  }
  if (race) {
    const auto& facts = report.explanations[0].on_device;
    sentences.push_back(
        fmt::format("In pairs on {}, B against A: {}.", facts ? facts->device : "the device",
                    joined({to_string(race->verdict), format_change(race->change), race->note}, ", ")));
  }
  return sentences;
}

}  // namespace clgauge
