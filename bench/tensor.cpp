#include <fmt/format.h>

#include <array>
#include <optional>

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
  /// FP8's would round its sums, in a way that NVIDIA does not state.
  bool has_mma_sync = true;
};

constexpr std::array matrix_types{
    MatrixType{"fp16", "f16", 16, {0, 0x3C003C00, 0x40004000, 0x42004200}},
    MatrixType{"bf16", "bf16", 16, {0, 0x3F803F80, 0x40004000, 0x40404040}},
    MatrixType{"tf32", "tf32", 8, {0, 0x3F800000, 0x40000000, 0x40400000}},
    MatrixType{"fp8", "e4m3", 32, {0, 0x38383838, 0x40404040, 0x44444444}, false, false},
    MatrixType{"int8", "s8", 32, {0, 0x01010101, 0x02020202, 0x03030303}, true}};

constexpr std::size_t warp = 32;
/// Few enough for the sums to stay exact in a float.
constexpr std::size_t mma_products = 4096;
/// A card draws less power for these than for random values, and may keep a higher clock.
constexpr const char* operand_values = "operands 1 to 3";

Buffer<cl_uint> packed_operands(const Fixture& fixture, const MatrixType& type) {
  return {fixture.session(), std::vector(type.packed.begin(), type.packed.end())};
}

Work matrix_work(const MatrixType& type, std::size_t multiply_adds) {
  const auto operations = 2 * static_cast<double>(multiply_adds);
  return type.is_integer ? Work{.ops = operations} : Work{.flops = operations};
}

/// A lane holds two neighbouring columns of a row, and then of the row 8 below. Each of `warps` has 16 rows.
std::size_t operands_product(std::size_t output, std::size_t warps) {
  const auto item = output / 4;
  const auto row = item / warp % warps * 16 + item % warp / 4 + 8 * (output % 4 / 2);
  return (1 + row % 3) * (1 + output % 2);
}

std::size_t mma_items(const Fixture& fixture) { return amount_of_work(fixture.session().info(), 8192, 8192); }

/// What a row's `work_share` is a share of, so that runs compare whichever instruction they used.
Work whole_work(const Fixture& fixture, const MatrixType& type) {
  return matrix_work(type, mma_items(fixture) / warp * mma_products * 16 * 8 * type.depth);
}

Task mma_task(const Fixture& fixture, const MatrixType& type, std::size_t depth, std::size_t chains,
              std::size_t cut) {
  constexpr std::size_t in_a_round = 64;
  const auto products = std::max(mma_products * type.depth / depth / cut, in_a_round);
  const auto items = mma_items(fixture);
  const auto sums = fixture.buffer<float>(4 * items);
  const auto options =
      fmt::format("-DSHAPE=m16n8k{} -DTYPE={} -DCHAINS={} -DSTEPS={} {} {}", depth, type.ptx_name, chains,
                  in_a_round / chains, type.is_integer ? "-DSUM_TYPE=s32 -DINTEGER" : "-DSUM_TYPE=f32",
                  depth < type.depth ? "-DNARROW" : "");
  const auto launch =
      builtin_kernel(fixture, "tensor.cl", "multiply_matrices", options)
          .args(out(sums), packed_operands(fixture, type), static_cast<cl_uint>(products / in_a_round));
  const auto expected = [=](std::size_t i) {
    const auto first_values = chains * (chains - 1) / 2;
    return static_cast<float>(first_values + products * depth * operands_product(i, 1));
  };
  return {launch.over(items).local(256), matrix_work(type, items / warp * products * 16 * 8 * depth),
          expect(sums, expected, {.rtol = 0, .atol = 0})};
}

std::vector<Variant> mma_variants(const Fixture& fixture, const MatrixType& type) {
  std::vector<Variant> variants;
  // Turing has only the narrower instruction.
  for (const auto& [depth, chains] : {std::pair(type.depth, 4U), {type.depth, 8U}, {type.depth / 2, 4U}}) {
    variants.push_back({fmt::format("mma.sync m16n8k{} x {} chains, {}", depth, chains, operand_values),
                        [&, depth = depth, chains = chains](std::size_t cut) {
                          return mma_task(fixture, type, depth, chains, cut);
                        }});
  }
  return variants;
}

constexpr std::size_t wgmma_in_a_round = 16;

/// NVIDIA's binary is PTX text. Its compiler takes wgmma only from there, and only for the target sm_90a.
/// Nothing on a card other than Hopper, or where the driver refuses the result.
std::optional<Kernel> wgmma_kernel(const Fixture& fixture, const MatrixType& type) {
  const auto& session = fixture.session();
  const auto options = fmt::format("-DTYPE={} -DDEPTH={} -DSTEPS={}{}", type.ptx_name, type.depth,
                                   wgmma_in_a_round, type.is_integer ? " -DINTEGER" : "");
  const auto covered = builtin_kernel(fixture, "wgmma.cl", "multiply_in_warpgroups", options);
  const auto binary = covered.handle().getInfo<CL_KERNEL_PROGRAM>().getInfo<CL_PROGRAM_BINARIES>().front();
  std::string ptx(binary.begin(), binary.end());
  constexpr std::string_view target = ".target sm_90";
  constexpr std::string_view cover = "//hopper";
  if (ptx.find(target) == std::string::npos) return std::nullopt;
  ptx.insert(ptx.find(target) + target.size(), "a");
  for (auto at = ptx.find(cover); at != std::string::npos; at = ptx.find(cover, at))
    ptx.replace(at, cover.size(), cover.size(), ' ');
  const cl::Program program(session.context(), {session.device()}, {{ptx.begin(), ptx.end()}});
  if (clBuildProgram(program(), 0, nullptr, "", nullptr, nullptr) != CL_SUCCESS) return std::nullopt;
  return Kernel(session, program, covered.name());
}

Task wgmma_task(const Fixture& fixture, const MatrixType& type, const Kernel& kernel, std::size_t local,
                std::size_t cut) {
  constexpr std::size_t warps = 4;
  constexpr std::size_t columns = 256;
  const auto products = std::max(2048 / cut, wgmma_in_a_round);
  const auto items = amount_of_work(fixture.session().info(), 1536, 1536);
  const auto sums = fixture.buffer<float>(4 * items);
  const auto launch = kernel.args(out(sums), packed_operands(fixture, type),
                                  static_cast<cl_uint>(products / wgmma_in_a_round));
  // A work-item adds up its part of every 8 columns.
  const auto expected = [=](std::size_t i) {
    const auto sum = columns / 8 * products * type.depth * operands_product(i, warps);
    return static_cast<float>(sum);
  };
  return {launch.over(items).local(local),
          matrix_work(type, items / warp * products * 16 * columns * type.depth),
          expect(sums, expected, {.rtol = 0, .atol = 0})};
}

std::vector<Variant> wgmma_variants(const Fixture& fixture, const MatrixType& type, const Kernel& kernel) {
  std::vector<Variant> variants;
  for (const std::size_t local : {128, 256}) {
    variants.push_back(
        {fmt::format("wgmma m64n256k{}, local {}, {}", type.depth, local, operand_values),
         [&, local](std::size_t cut) { return wgmma_task(fixture, type, kernel, local, cut); }});
  }
  return variants;
}

void measure_tensor_cores(Fixture& fixture, State& state, const MatrixType& type) {
  if (!takes_ptx(fixture.session().info())) throw Skipped(needs_ptx);
  if (&type == matrix_types.data()) meter_energy(fixture);
  if (const auto kernel = wgmma_kernel(fixture, type))
    return measure_fastest(fixture, state, wgmma_variants(fixture, type, *kernel), {},
                           whole_work(fixture, type));
  if (!type.has_mma_sync) throw Skipped("it needs Hopper's wgmma.");
  measure_fastest(fixture, state, mma_variants(fixture, type),
                  "a kernel with mma.sync for this type does not build.");
}

}  // namespace

void add_tensor_benchmarks(Scope /*scope*/) {
  for (const auto& type : matrix_types) {
    add_benchmark(std::string("compute/tensor/") + type.name,
                  [&type](Fixture& fixture, State& state) { measure_tensor_cores(fixture, state, type); });
  }
}

}  // namespace clgauge::bench
