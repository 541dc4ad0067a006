#include "bench/builtin.hpp"
#include "bench/support.hpp"

namespace clgauge::bench {
namespace {

void count_cycles(Fixture& fixture, State& state) {
  if (!takes_ptx(fixture.session().info())) throw Skipped(needs_ptx);
  constexpr cl_uint cycles = 1U << 24U;
  const auto waited = fixture.buffer<cl_uint>(1);
  fixture.measure(state,
                  builtin_kernel(fixture, "cycles.cl", "wait_cycles").args(out(waited), cycles).over(1),
                  {.items = cycles}, expect(waited, std::vector{cycles}, {.atol = cycles / 2.0}));
}

}  // namespace

void add_cycles_benchmarks(Scope /*scope*/) { add_benchmark("compute/cycles", count_cycles); }

}  // namespace clgauge::bench
