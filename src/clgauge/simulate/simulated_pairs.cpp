#include "clgauge/simulate/simulated_pairs.hpp"

#include <fmt/format.h>

#include <cmath>

#include "clgauge/compare/student.hpp"
#include "clgauge/simulate/cost_model.hpp"
#include "clgauge/simulate/explain_simulation.hpp"
#include "clgauge/simulate/simulating_workers.hpp"
#include "clgauge/stats/summary.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

bool has_same_grids(const Simulation& base, const Simulation& next) {
  return std::ranges::equal(base.launches, next.launches, [](const auto& one, const auto& other) {
    return one.global == other.global && one.local == other.local;
  });
}

/// The estimate from each sampled work-group alone, over their mean.
std::vector<double> relative_estimates(const Simulation& simulation, const GpuModel& model) {
  std::vector<double> times(sampled_groups(simulation));
  for (std::size_t i = 0; i < times.size(); ++i)
    times[i] = estimated_time(totals_of(simulation, model, i), model).count();
  const double mean = times.empty() ? 1 : stats::mean(times);
  for (auto& time : times) time /= mean;
  return times;
}

double sampling_radius(const std::vector<double>& values, double confidence) {
  if (values.size() < 2) return 0;
  const auto count = static_cast<double>(values.size());
  return student_critical_value(count - 1, 1 - confidence) * stats::standard_deviation(values) /
         std::sqrt(count);
}

/// How far another sample of work-groups could move the logarithm of the ratio.
double radius_of(const Simulation& base, const Simulation& next, const GpuModel& model, double confidence) {
  const auto one = relative_estimates(base, model);
  auto other = relative_estimates(next, model);
  if (!has_same_grids(base, next) || one.size() != other.size())
    return std::hypot(sampling_radius(one, confidence), sampling_radius(other, confidence));
  for (std::size_t i = 0; i < other.size(); ++i) other[i] -= one[i];
  return sampling_radius(other, confidence);
}

/// Work-groups may differ far more than the two versions do. Where that makes the ratio surer, the larger
/// sample is cut to the work-groups that the smaller one has.
void match_samples(Simulation& base, Simulation& next, const GpuModel& model, double confidence) {
  constexpr double negligible = 0.01;
  // A sample that ended because its work-groups were all alike stands for any others.
  const auto& smaller = sampled_groups(base) < sampled_groups(next) ? base : next;
  if (!has_same_grids(base, next) ||
      sampling_radius(relative_estimates(smaller, model), confidence) < negligible)
    return;
  BothSides<Simulation> cut{base, next};
  for (std::size_t i = 0; i < base.launches.size(); ++i) {
    const auto common =
        std::min(base.launches[i].outcome.groups.size(), next.launches[i].outcome.groups.size());
    for (auto& side : cut) side.launches[i].outcome.groups.resize(common);
  }
  if (radius_of(cut[0], cut[1], model, confidence) >= radius_of(base, next, model, confidence)) return;
  base = std::move(cut[0]);
  next = std::move(cut[1]);
}

SideOutcome simulated_outcome(const WorkloadPair& pair, std::size_t side,
                              const std::optional<Simulation>& simulation, const GpuModel& model) {
  const auto failure = [](Status status, const std::string& cause) {
    return SideOutcome::of_failure(to_string(status) + ": " + cause);
  };
  if (!pair.faults[side].empty()) return failure(Status::invalid, pair.faults[side]);
  if (!simulation) return {};
  if (simulation->failure) return failure(simulation->failure->status, simulation->failure->message);
  if (const auto faults = simulation->faults(); !faults.empty())
    return failure(Status::out_of_bounds, to_string(faults.front().line) + ": " + faults.front().message);
  return SideOutcome::of_value(Nanoseconds(estimated_time(totals_of(*simulation, model), model)).count());
}

/// What a work-group that was cut short had left to do is unknown.
void judge_cut_short(ComparedRow& row, BothSides<bool> was_cut_short) {
  const bool is_sure = (row.verdict == Verdict::slower && !was_cut_short[0]) ||
                       (row.verdict == Verdict::faster && !was_cut_short[1]);
  row.interval.reset();
  row.detectable.reset();
  if (!is_sure) row.verdict = Verdict::inconclusive;
  row.note = fmt::format(
      "a work-group of {} did not end within the simulator's limit: unless it is endless, use smaller sizes",
      !was_cut_short[0]  ? "NEW"
      : was_cut_short[1] ? "each side"
                         : "BASE");
}

ComparedRow simulated_row(const WorkloadPair& pair, BothSides<std::optional<Simulation>> simulations,
                          const GpuModel& model, const Criteria& criteria) {
  auto& [base, next] = simulations;
  if (base && next) match_samples(*base, *next, model, criteria.confidence);
  ComparedRow row{.name = pair.name,
                  .threshold = criteria.threshold_for(pair.name).value_or(default_threshold)};
  BothSides<SideOutcome> outcomes;
  for (const std::size_t side : {0, 1}) {
    outcomes[side] = simulated_outcome(pair, side, simulations[side], model);
    if (outcomes[side].measured())
      (side == 0 ? row.base : row.next) = {outcomes[side].value, 1, Replicate::run};
  }
  if (judge_without_ratio(row, outcomes[0], outcomes[1], criteria)) return row;

  row.unverified = true;
  judge_log_ratio(row, std::log(outcomes[1].value / outcomes[0].value),
                  radius_of(*base, *next, model, criteria.confidence), criteria);
  if (row.verdict == Verdict::slower || row.verdict == Verdict::faster) {
    const auto before = explain_simulation(*pair.workloads[0], *base, model);
    const auto after = explain_simulation(*pair.workloads[1], *next, model);
    row.note = row.verdict == Verdict::slower ? explain_difference(before, after)
                                              : "was: " + explain_difference(after, before);
  } else if (row.verdict == Verdict::inconclusive) {
    row.note = "its work-groups differ too much for the sample: use smaller sizes, or accept " +
               threshold_that_settles(row);
  }
  const BothSides<bool> was_cut_short{base->coverage().was_cut_short, next->coverage().was_cut_short};
  if (was_cut_short[0] || was_cut_short[1]) judge_cut_short(row, was_cut_short);
  return row;
}

}  // namespace

std::vector<WorkloadPair> simulate_pairs(const std::vector<WorkloadPair>& pairs,
                                         const SpecPairOptions& options, const GpuModel& model,
                                         Comparison& comparison) {
  comparison.estimated_for = model.device.name;
  for (const auto& warning : warnings_of_shared_sources(pairs, options)) comparison.warn(warning);
  std::vector<SimulationRequest> requests;
  for (const auto& pair : pairs) {
    for (const std::size_t side : {0, 1}) {
      if (pair.workloads[side])
        requests.emplace_back(counting_request(*pair.workloads[side], model)).tuned = options.tuned[side];
    }
  }
  std::vector<Simulation> results;
  comparison.interrupted = !simulate_all(requests, results);

  std::vector<WorkloadPair> not_simulated;
  auto result = results.begin();
  for (const auto& pair : pairs) {
    if (results.end() - result <
        std::ranges::count(pair.workloads, true, &std::optional<Workload>::has_value)) {
      comparison.rows.push_back({.name = pair.name, .note = "interrupted"});
      continue;
    }
    BothSides<std::optional<Simulation>> simulations;
    for (const std::size_t side : {0, 1}) {
      if (!pair.workloads[side]) continue;
      const auto& simulation = simulations[side].emplace(std::move(*result++));
      if (simulation.failure && simulation.failure->status == Status::invalid && !options.is_suite)
        throw InputError(simulation.failure->message);
      for (const auto& warning : simulation.warnings) comparison.warn(pair.name + ": " + warning);
    }
    if (std::ranges::any_of(simulations, [](const auto& one) { return one && one->failure; }))
      not_simulated.push_back(pair);
    comparison.rows.push_back(simulated_row(pair, std::move(simulations), model, comparison.criteria));
  }
  return not_simulated;
}

void time_on_a_device(std::vector<WorkloadPair> pairs, const SpecPairOptions& options,
                      const PairingOptions& pairing, Comparison& comparison) {
  if (pairs.empty() || comparison.interrupted) return;
  Comparison timed{.base_label = {}, .next_label = {}, .criteria = comparison.criteria};
  try {
    run_pairs(*spec_pairs(std::move(pairs), options), pairing, timed);
  } catch (const NoDeviceError&) {
    return;
  }
  comparison.interrupted = timed.interrupted;
  for (auto& row : timed.rows) {
    auto& simulated = *std::ranges::find(comparison.rows, row.name, &ComparedRow::name);
    if (row.base && row.next) {
      comparison.warn(fmt::format("{}: was timed on a device, since the simulator cannot run it: {}",
                                  row.name, simulated.note));
      row.note = joined({"timed on a device, not estimated", row.note}, "; ");
    }
    simulated = std::move(row);
  }
}

void add_output_checks(std::vector<WorkloadPair> pairs, const SpecPairOptions& options,
                       Comparison& comparison) {
  const auto source = spec_pairs(std::move(pairs), options);
  const auto entries = source->entries();
  try {
    for (std::size_t entry = 0; entry < entries.size() && !comparison.interrupted; ++entry) {
      auto& row = *std::ranges::find(comparison.rows, entries[entry].name, &ComparedRow::name);
      if (!row.change || row.base->replicate == Replicate::pair) continue;
      source->prepare(entry, 1);
      const auto [base, next] = source->measure(entry, 0);
      if (!base.measured()) {
        comparison.warn(fmt::format("{}: its outputs were not checked, since BASE fails on the device: {}",
                                    row.name, base.message));
      } else if (!next.measured()) {
        row = {.name = row.name,
               .verdict = Verdict::failed,
               .base = row.base,
               .threshold = row.threshold,
               .note = next.message};
      } else {
        const auto& [verified, differs] = source->marks[entry];
        row.mark_verification(verified[0], verified[1]);
        row.differs = differs;
      }
    }
  } catch (const Interrupted&) {
    comparison.interrupted = true;
  }
  for (const auto& warning : source->warnings) comparison.warn(warning);
}

}  // namespace clgauge
