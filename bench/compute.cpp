#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bench/builtin.hpp"
#include "bench/support.hpp"

namespace clgauge::bench {
namespace {

constexpr int chains = 8;
constexpr int steps = 4096;

void fp32(Fixture& fixture, State& state) {
  const auto& device = fixture.session().info();
  const auto lanes = std::bit_floor(std::clamp<std::size_t>(device.float_vector_width, 1, 16));
  // Many waves on every compute unit; fewer on a device whose small memory marks it as slow.
  const auto count = round_up(std::min(device.compute_units * 32768, device.global_memory_bytes / 16384), 16);
  const auto in = noise_buffer(fixture, count, 1);
  const auto sums = fixture.buffer<float>(count);

  // x grows by a factor near e over the loop, so a loop cut short gives another result.
  constexpr float a = 1 + 1.0F / steps;
  constexpr float b = 0x1p-10F;
  const auto expected = [growth = std::pow(double{a}, steps)](std::size_t i) {
    const double first_values = chains * (noise(i, 1) + (chains - 1) / 2.0);
    return growth * first_values + chains * b * (growth - 1) / (a - 1);
  };
  const auto options = fmt::format("-DREAL={} -DCHAINS={} -DSTEPS={}",
                                   to_string(ElementType{ScalarType::f32, lanes}), chains, steps);
  const auto launch = fixture.kernel(embedded("compute.cl"), "multiply_add", options)
                          .args(out(sums), in, a, b)
                          .over(count / lanes);
  fixture.measure(state, launch, {.flops = 2.0 * chains * steps * static_cast<double>(count)},
                  expect(sums, expected, {.rtol = 5e-4, .atol = 0}));
}

}  // namespace

void add_compute_benchmarks() { add_benchmark("compute/fp32", fp32); }

}  // namespace clgauge::bench
