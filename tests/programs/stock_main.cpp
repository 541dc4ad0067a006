// Our fixture under Google Benchmark's own main.

#include <clgauge/clgauge.hpp>

using clgauge::Fixture;

BENCHMARK_F(Fixture, Saxpy)(benchmark::State& state) {
  const auto x = random_buffer<float>(1 << 18), y = random_buffer<float>(1 << 18);
  measure(state, kernel("../kernels/saxpy.cl", "saxpy").args(y, x, 1.F, 1 << 18).over(1 << 18),
          {.bytes = 3 << 20});
}

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
