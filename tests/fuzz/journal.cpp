#include "clgauge/render/text/tune_tables.hpp"
#include "clgauge/tune/loop/final_race.hpp"
#include "clgauge/tune/loop/strategy_setup.hpp"
#include "support/scratch.hpp"
#include "targets.hpp"

namespace clgauge::fuzz {
namespace {

/// All that a resumed search does with its journal, short of measuring.
void resume_from(Journal& earlier, const test::Scratch& scratch) {
  static const auto workload = [&] {
    scratch.write("k.cl", "kernel void k() {}");
    const auto* const spec =
        R"({"source": "k.cl", "kernel": "k", "global": [16], "parameters": {"P": [1, 2, 3]}})";
    return parse_workloads(spec, scratch.path() / "k.json").front();
  }();
  static const CandidateSpace space(
      workload, GroupLimits{.device_max_size = 16, .kernel_max_size = 16, .max_extent = {16, 16, 16}});
  Tuning tuning;
  tuning.standard = Standard::first_candidate;
  const TrialStore store(tuning, workload, space, earlier, {}, HostClock::now());

  const auto strategy = make_model({space});
  for (const auto& outcome : store.outcomes()) {
    const auto point = space.point_of(outcome.candidate);
    if (!point) continue;
    for (std::size_t axis = 0; axis < point->size(); ++axis)
      require((*point)[axis] < space.axes()[axis].size(), "a point lies outside the space");
    strategy->tell({*point, cost_of(outcome.trial.measurement)});
  }
  strategy->ask();

  WorkloadProbe probe;
  probe.baseline = {workload.space().first(), LocalSize::driver()};
  declare_results(tuning, store, probe);
  require(!tuning.best || tuning.best->measurement.ok(), "the winner is a failure");
  tuning_as_text(tuning);
}

}  // namespace

void journal(std::string_view input) {
  static const test::Scratch scratch;
  const auto path = scratch.write("journal", input);
  std::optional<Journal> opened;
  try {
    opened.emplace(path);
  } catch (const InputError&) {
    return require(std::filesystem::file_size(path) == input.size(), "a refused file was changed");
  }
  resume_from(*opened, scratch);

  opened->record_trial("next", {Outcome::failed({}, Measurement::failure(Status::crashed, "")), ""}, {});
  opened.reset();
  require(!Journal(path).history("next").entries.empty(), "a line written after the damage is lost");
}

}  // namespace clgauge::fuzz
