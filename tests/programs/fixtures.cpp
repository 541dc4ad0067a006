// A user's benchmark program, with every way for a benchmark to go.

#include <clgauge/clgauge.hpp>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

namespace {

using benchmark::State;
using clgauge::Fixture;

clgauge::Launch fill_with_two(Fixture& fixture, const clgauge::Buffer<float>& buffer) {
  const auto source =
      clgauge::Source::from_text("kernel void k(global float* v) { v[get_global_id(0)] = 2; }");
  return fixture.kernel(source, "k").args(clgauge::out(buffer)).over(buffer.size());
}

void expect_all(Fixture& fixture, State& state, float value, clgauge::LocalSize local = {}) {
  const auto buffer = fixture.buffer<float>(192);
  fixture.measure(state, fill_with_two(fixture, buffer).local(local), {.bytes = 768},
                  clgauge::expect(buffer, std::vector(192, value)));
}

void good(Fixture& fixture, State& state) { expect_all(fixture, state, 2); }

void with_counters(Fixture& fixture, State& state) {
  good(fixture, state);
  state.SetItemsProcessed(state.iterations() * 192);
  state.counters["plain"] = 5;
  state.counters["nan"] = NAN;
  state.counters["name"] = 1;
  state.SetLabel("tab\t\"quote\" \xFF");
}

void own_loop(Fixture& fixture, State& state) {
  const auto launch = fill_with_two(fixture, fixture.buffer<float>(192));
  for ([[maybe_unused]] auto iteration : state) {
    state.SetIterationTime(clgauge::Seconds(clgauge::event_times(launch.enqueue()).duration()).count());
  }
}

void fails_the_second_time(Fixture& fixture, State& state) {
  static int calls = 0;
  expect_all(fixture, state, ++calls == 2 ? 3 : 2);
}

/// Has no event to be timed by, so only an empty queue ends a run.
void flushes(Fixture& fixture, State& state) {
  const auto launch = fill_with_two(fixture, fixture.buffer<float>(1 << 22));
  cl::Event latest;
  const auto run = [&] {
    if (latest() != nullptr && latest.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() != CL_COMPLETE)
      throw std::runtime_error("the run before had not ended");
    latest = launch.enqueue();
    fixture.session().queue().flush();
    return clgauge::Commands();
  };
  fixture.measure(state, {.run = run});
}

/// Calls `later` from its third visit on, which is in the rounds.
void add_in_rounds(const std::string& name, const std::function<void()>& later) {
  clgauge::add_benchmark("rounds/" + name, [later](Fixture& fixture, State& state) {
    const auto buffer = fixture.buffer<float>(192);
    const auto trial =
        kernel_trial(fill_with_two(fixture, buffer), clgauge::expect(buffer, std::vector(192, 2.F)));
    fixture.options().quantile = 0.25;
    fixture.measure_in_rounds(state, trial, {.bytes = 768}, [later, visits = 0](const auto& sample) mutable {
      if (++visits >= 3) later();
      sample();
    });
    state.SetLabel("kept");
    state.SetItemsProcessed(192 * state.iterations());
    state.counters["seconds_each"] = {
        192, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  });
}

/// A visit has one sample. The file is written after 3 s or more.
void waits_in_rounds(Fixture& fixture, State& state) {
  auto trial = kernel_trial(fill_with_two(fixture, fixture.buffer<float>(192)), {});
  trial.reset = [runs = 0]() mutable {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (++runs == 35) std::ofstream(std::getenv("WAITING_FILE")) << "waiting";
  };
  fixture.measure_in_rounds(state, trial, {});
}

void waits_for_ctrl_c(Fixture& /*fixture*/, State& /*state*/) {
  std::ofstream(std::getenv("WAITING_FILE")) << "waiting";
  std::this_thread::sleep_for(std::chrono::minutes(5));
}

void host_only(State& state) {
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(std::sqrt(state.range(0)));
}

const bool registered = [] {
  using clgauge::add_benchmark;
  static const char* const broken = std::getenv("BROKEN_FILE");
  if (broken != nullptr && std::filesystem::exists(broken)) std::_Exit(EXIT_FAILURE);
  add_benchmark("good", good);
  add_benchmark("breaks_the_program", [](Fixture& fixture, State& state) {
    std::ofstream(broken) << "broken";
    good(fixture, state);
  });
  add_benchmark("counters", with_counters);
  add_benchmark("loop", own_loop)->Iterations(5);
  add_benchmark("aggregates", good)->Repetitions(3)->ReportAggregatesOnly();
  add_benchmark("flaky", fails_the_second_time);
  add_benchmark("bad/wrong", [](Fixture& fixture, State& state) { expect_all(fixture, state, 3); });
  add_benchmark("bad/throws", [](Fixture&, State&) { throw std::runtime_error("out of luck"); });
  add_benchmark("bad/crashes", [](Fixture&, State&) { std::raise(SIGKILL); });
  add_benchmark("bad/gives_up", [](Fixture&, State& state) { state.SkipWithError("no data"); });
  add_benchmark("bad/skips", [](Fixture&, State&) { throw clgauge::Skipped("not today"); });
  add_benchmark("bad/then_(good)+", good);
  add_benchmark("missing", [](Fixture& fixture, State&) { fixture.kernel("absent.cl", "k"); });
  add_benchmark("remembers", [](Fixture& fixture, State& state) {
    good(fixture, state);
    state.SetLabel(fixture.earlier_label() + '+');
  });
  add_benchmark("reports", [](Fixture& fixture, State& state) {
    using clgauge::Nanoseconds;
    fixture.report(state, {}, {Nanoseconds(30), Nanoseconds(10), Nanoseconds(20)}, {.items = 1});
  });
  add_in_rounds("steady", [] {});
  add_in_rounds("throws", [] { throw std::runtime_error("out of luck"); });
  add_in_rounds("dies", [] { std::raise(SIGKILL); });
  add_benchmark("rounds/late_death", [](Fixture&, State&) { std::raise(SIGKILL); });
  add_benchmark("rounds/slow", waits_in_rounds);
  add_benchmark("flushes", flushes);
  add_benchmark("waits", waits_for_ctrl_c);
  clgauge::add_sweep(
      "sweep", {16, 96, 64, 100},
      [](Fixture& fixture, State& state, clgauge::LocalSize local) { expect_all(fixture, state, 2, local); });
  benchmark::RegisterBenchmark("host", host_only)->Arg(2);
  return true;
}();

}  // namespace
