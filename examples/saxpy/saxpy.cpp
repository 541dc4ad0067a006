#include <clgauge/clgauge.hpp>

using clgauge::Fixture;

BENCHMARK_DEFINE_F(Fixture, Saxpy)(benchmark::State& state) {
  const auto n = static_cast<cl_uint>(state.range(0));
  const auto x = random_buffer<float>(n), y = random_buffer<float>(n);
  const auto expected = [&](std::size_t i) { return y.host()[i] + 2.5F * x.host()[i]; };
  measure(state, kernel("saxpy.cl", "saxpy").args(y, x, 2.5F, n).over(n).pad(), {.bytes = 12.0 * n},
          clgauge::expect(y, expected));
}
BENCHMARK_REGISTER_F(Fixture, Saxpy)->Arg(1 << 20)->Arg(1 << 24);
