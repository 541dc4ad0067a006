#include "bench/builtin.hpp"
#include "bench/support.hpp"

namespace clgauge::bench {
namespace {

constexpr std::size_t vector_lanes = 4;
constexpr std::size_t loads_per_item = 32;

Kernel memory_kernel(Fixture& fixture, const std::string& name) {
  return fixture.kernel(embedded("memory.cl"), name, "-DLOADS=" + std::to_string(loads_per_item));
}

std::size_t stream_floats(Fixture& fixture) { return stream_bytes(fixture.session().info()) / sizeof(float); }

Work streams_of(const Buffer<float>& buffer, double streams) {
  return {.bytes = streams * static_cast<double>(buffer.size_bytes())};
}

void read_memory(Fixture& fixture, State& state) {
  const auto in = noise_buffer(fixture, stream_floats(fixture), 1);
  const auto sums = fixture.buffer<float>(in.size() / vector_lanes / loads_per_item);
  const auto launch =
      with_fastest_local(memory_kernel(fixture, "read_sum").args(out(sums), in).over(sums.size()));
  const auto sum_of_item = [group = launch.grid().local.total()](std::size_t item) {
    const auto first = item / group * group * loads_per_item + item % group;
    float sum = 0;
    for (std::size_t load = 0; load < loads_per_item; ++load) {
      for (std::size_t lane = 0; lane < vector_lanes; ++lane)
        sum += noise((first + load * group) * vector_lanes + lane, 1);
    }
    return sum;
  };
  fixture.measure(state, launch, streams_of(in, 1), expect(sums, sum_of_item, {.rtol = 1e-5}));
}

void copy_memory(Fixture& fixture, State& state) {
  const auto in = noise_buffer(fixture, stream_floats(fixture), 1);
  const auto copy = fixture.buffer<float>(in.size());
  const auto launch = memory_kernel(fixture, "copy").args(out(copy), in).over(in.size() / vector_lanes);
  fixture.measure(state, with_fastest_local(launch), streams_of(in, 2),
                  expect(copy, [](std::size_t i) { return noise(i, 1); }, {.rtol = 0}));
}

void triad(Fixture& fixture, State& state) {
  constexpr float scale = 0.4F;
  const auto a = fixture.buffer<float>(stream_floats(fixture));
  const auto b = noise_buffer(fixture, a.size(), 1);
  const auto c = noise_buffer(fixture, a.size(), 2);
  const auto launch = memory_kernel(fixture, "triad").args(out(a), b, c, scale).over(a.size() / vector_lanes);
  fixture.measure(state, with_fastest_local(launch), streams_of(a, 3),
                  expect(a, [](std::size_t i) { return noise(i, 1) + scale * noise(i, 2); }, {.rtol = 1e-6}));
}

}  // namespace

void add_memory_benchmarks() {
  add_benchmark("memory/read", read_memory);
  add_benchmark("memory/copy", copy_memory);
  add_benchmark("memory/triad", triad);
}

}  // namespace clgauge::bench
