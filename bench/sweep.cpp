#include <bit>

#include "bench/builtin.hpp"
#include "bench/noise.hpp"

namespace clgauge::bench {
namespace {

cl_uint sweep_floats(Fixture& fixture) {
  return static_cast<cl_uint>(stream_bytes(fixture.session().info()) / 16 / sizeof(float));
}

void saxpy(Fixture& fixture, State& state, LocalSize local) {
  constexpr float a = 2.5F;
  const auto n = sweep_floats(fixture);
  const auto x = noise_buffer(fixture, n, 1);
  const auto y = noise_buffer(fixture, n, 2);
  const auto launch = builtin_kernel(fixture, "sweep.cl", "saxpy").args(y, x, a, n);
  fixture.measure(state, launch.over(n).pad().local(local), {.bytes = 12.0 * n},
                  expect(y, [](std::size_t i) { return noise(i, 2) + a * noise(i, 1); }, {.rtol = 1e-6}));
}

void transpose(Fixture& fixture, State& state, LocalSize local) {
  const auto n = sweep_floats(fixture);
  const cl_uint height = 1U << static_cast<unsigned>(std::countr_zero(n) / 2);
  const cl_uint width = n / height;
  const auto in = noise_buffer(fixture, n, 1);
  const auto transposed = fixture.buffer<float>(n);
  const auto launch =
      builtin_kernel(fixture, "sweep.cl", "transpose").args(out(transposed), in, width, height);
  const auto expected = [=](std::size_t i) {
    const auto index = static_cast<cl_uint>(i);
    return noise(index % height * width + index / height, 1);
  };
  fixture.measure(state, launch.over(width, height).pad().local(local), {.bytes = 8.0 * n},
                  expect(transposed, expected, {.rtol = 0}));
}

void reduction(Fixture& fixture, State& state, LocalSize local) {
  // Barriers are so slow on a CPU that the whole would take 200 ms.
  const cl_uint cut = is_cpu(fixture.session().info()) ? 8 : 1;
  if (cut > 1) state.counters["work_share"] = 1.0 / cut;
  const auto n = sweep_floats(fixture) / cut;
  const auto in = noise_buffer(fixture, n, 1);
  const Buffer<cl_uint> total(fixture.session(), std::vector<cl_uint>{0});
  cl_uint sum = 0;
  for (std::size_t i = 0; i < n; ++i) sum += std::bit_cast<cl_uint>(noise(i, 1));
  // The driver's choice is not known beforehand, so it gets room for the largest.
  const auto partial = local == LocalSize::driver()
                           ? local_memory<cl_uint>(fixture.session().info().max_group_size)
                           : local_memory_per_item<cl_uint>();
  const auto launch = builtin_kernel(fixture, "sweep.cl", "reduce").args(total, in.handle(), partial, n);
  fixture.measure(state, launch.over(n).pad().local(local), {.bytes = 4.0 * n},
                  expect(total, std::vector{sum}));
}

}  // namespace

void add_sweep_benchmarks(Scope scope) {
  if (scope == Scope::summary) return;
  add_sweep("sweep/saxpy", sweep_sizes(1), saxpy);
  add_sweep("sweep/transpose", sweep_sizes(2), transpose);
  add_sweep("sweep/reduction", sweep_sizes(1), reduction);
}

}  // namespace clgauge::bench
