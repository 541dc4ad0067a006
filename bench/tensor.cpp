#include <fmt/format.h>

#include <array>

#include "bench/builtin.hpp"
#include "bench/variants.hpp"

namespace clgauge::bench {
namespace {

struct MatrixType {
  const char* name;
  const char* ptx_name;
  /// The inner dimension of the widest instruction.
  std::size_t depth;
  /// Registers whose every element is 0, 1, 2 and 3.
  std::array<cl_uint, 4> packed;
  bool is_integer = false;
};

constexpr std::array matrix_types{
    MatrixType{"fp16", "f16", 16, {0, 0x3C003C00, 0x40004000, 0x42004200}},
    MatrixType{"bf16", "bf16", 16, {0, 0x3F803F80, 0x40004000, 0x40404040}},
    MatrixType{"tf32", "tf32", 8, {0, 0x3F800000, 0x40000000, 0x40400000}},
    MatrixType{"int8", "s8", 32, {0, 0x01010101, 0x02020202, 0x03030303}, true}};

Task matrix_task(const Fixture& fixture, const MatrixType& type, std::size_t depth, std::size_t chains,
                 std::size_t cut) {
  constexpr std::size_t warp = 32;
  constexpr std::size_t in_a_round = 64;
  // Few enough for the sums to stay exact in a float.
  const auto products = std::max(4096 * type.depth / depth / cut, in_a_round);
  const auto items = amount_of_work(fixture.session().info(), 8192, 8192);
  const auto sums = fixture.buffer<float>(4 * items);
  const auto options =
      fmt::format("-DSHAPE=m16n8k{} -DTYPE={} -DCHAINS={} -DSTEPS={} {} {}", depth, type.ptx_name, chains,
                  in_a_round / chains, type.is_integer ? "-DSUM_TYPE=s32 -DINTEGER" : "-DSUM_TYPE=f32",
                  depth < type.depth ? "-DNARROW" : "");
  const Buffer<cl_uint> packed(fixture.session(), std::vector(type.packed.begin(), type.packed.end()));
  const auto launch = builtin_kernel(fixture, "tensor.cl", "multiply_matrices", options)
                          .args(out(sums), packed, static_cast<cl_uint>(products / in_a_round));
  // A lane holds two neighbouring columns of a row, and then of the row 8 below.
  const auto expected = [=](std::size_t i) {
    const auto row = i / 4 % warp / 4 + 8 * (i % 4 / 2);
    const auto first_values = chains * (chains - 1) / 2;
    return static_cast<float>(first_values + products * depth * (1 + row % 3) * (1 + i % 2));
  };
  const auto warps = items / warp;
  const auto operations = static_cast<double>(warps * products * 2 * 16 * 8 * depth);
  return {launch.over(items).local(256),
          type.is_integer ? Work{.ops = operations} : Work{.flops = operations},
          expect(sums, expected, {.rtol = 0, .atol = 0})};
}

void measure_tensor_cores(Fixture& fixture, State& state, const MatrixType& type) {
  if (!takes_ptx(fixture.session().info())) throw Skipped(needs_ptx);
  meter_energy(fixture);
  std::vector<Variant> variants;
  // Turing has only the narrower instruction.
  for (const auto& [depth, chains] : {std::pair(type.depth, 4U), {type.depth, 8U}, {type.depth / 2, 4U}}) {
    variants.push_back({fmt::format("mma.sync m16n8k{} x {} chains", depth, chains),
                        [&, depth = depth, chains = chains](std::size_t cut) {
                          return matrix_task(fixture, type, depth, chains, cut);
                        }});
  }
  measure_fastest(fixture, state, variants, "a kernel with mma.sync for this type does not build.");
}

}  // namespace

void add_tensor_benchmarks(Scope scope) {
  for (const auto& type : matrix_types) {
    add_benchmark(std::string("compute/tensor/") + type.name,
                  [&type](Fixture& fixture, State& state) { measure_tensor_cores(fixture, state, type); });
    if (scope == Scope::summary) return;
  }
}

}  // namespace clgauge::bench
