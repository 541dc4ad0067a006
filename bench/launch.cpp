#include "bench/builtin.hpp"
#include "bench/support.hpp"

namespace clgauge::bench {
namespace {

/// By the host's clock, from the first enqueue until the last kernel has ended.
void time_launches(Fixture& fixture, State& state, cl_uint launches, const Work& work) {
  const auto counter = fixture.buffer<cl_uint>(1);
  const auto launch = fixture.kernel(embedded("launch.cl"), "count_launch").args(counter).over(1);
  const auto run = [&] {
    for (cl_uint i = 0; i < launches; ++i) launch.enqueue();
    return Commands();
  };
  fixture.options().warn_if_short = false;
  fixture.measure(state,
                  Trial{.poison = [&] { counter.fill(0); },
                        .run = run,
                        .verify = expect(counter, std::vector{launches}),
                        .launches_per_run = launches},
                  work);
}

}  // namespace

void add_launch_benchmarks() {
  add_benchmark("launch/latency",
                [](Fixture& fixture, State& state) { time_launches(fixture, state, 1, {}); });
  add_benchmark("launch/throughput",
                [](Fixture& fixture, State& state) { time_launches(fixture, state, 200, {.items = 1}); });
}

}  // namespace clgauge::bench
