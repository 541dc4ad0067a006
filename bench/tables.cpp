#include <fmt/format.h>

#include "bench/access.hpp"
#include "bench/builtin.hpp"
#include "bench/noise.hpp"

// Small tables in local and in constant memory, read over and over.

namespace clgauge::bench {
namespace {

enum class TableSpace { local, constant };

/// Vectors between two loads of a round. A round starts at one of as many places.
constexpr std::size_t table_spacing = 4;
constexpr cl_uint table_step = 3;

std::vector<cl_uint> table_sums(const std::vector<cl_uint>& table, const Access& access, TableSpace space,
                                std::size_t rounds) {
  std::vector<cl_uint> sums(access.local);
  // Rounds come in whole cycles, each of which reads every vector of the stretch once.
  for (cl_uint item = 0; item < access.local; ++item) {
    const auto first = space == TableSpace::local ? item * access.lanes : 0;
    for (std::size_t i = 0; i < access.loads * table_spacing * access.lanes; ++i)
      sums[item] += space == TableSpace::local ? table[first + i] : table[i] ^ item;
    sums[item] *= static_cast<cl_uint>(rounds / table_spacing);
  }
  return sums;
}

Task table_task(const Fixture& fixture, const Access& access, TableSpace space, std::size_t cut) {
  const auto& device = fixture.session().info();
  const auto words =
      amount_of_work(device, space == TableSpace::local ? 1U << 27U : 1U << 26U, 1U << 26U) / cut;
  const auto rounds = std::max(1024 / access.lanes / cut, table_spacing);
  const auto words_per_item = rounds * access.loads * access.lanes;
  const auto items = round_up(std::max<std::size_t>(words / words_per_item, 1), access.local);

  std::vector<cl_uint> values((access.local + access.loads * table_spacing) * access.lanes);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = scramble(i, 1);
  const auto sums = fixture.buffer<cl_uint>(items);
  std::vector<Argument> arguments{out(sums), Buffer<cl_uint>(fixture.session(), values),
                                  static_cast<cl_uint>(rounds), table_step};
  if (space == TableSpace::local) arguments.push_back(local_memory<cl_uint>(values.size()));
  const auto kernel =
      builtin_kernel(fixture, "tables.cl", space == TableSpace::local ? "read_local" : "read_constant",
                     fmt::format("{} -DSPACING={}", access.options(), table_spacing));
  const auto expected = [wanted = table_sums(values, access, space, rounds)](std::size_t i) {
    return wanted[i & (wanted.size() - 1)];
  };
  return {Launch(kernel, std::move(arguments)).over(items).local(access.local),
          {.bytes = static_cast<double>(items * words_per_item * sizeof(cl_uint))},
          expect(sums, expected)};
}

void add_table(const std::string& name, TableSpace space) {
  add_benchmark(name, [space](Fixture& fixture, State& state) {
    const auto& device = fixture.session().info();
    const auto accesses = is_cpu(device)
                              ? std::vector<Access>{{register_lanes(device, sizeof(cl_uint)), 32, 8}}
                              : std::vector<Access>{{4, 32, 256}, {2, 32, 256}};
    const auto prepare = [&](const Access& access, std::size_t cut) {
      return table_task(fixture, access, space, cut);
    };
    measure_fastest(fixture, state, access_variants(device, accesses, SIZE_MAX, prepare));
  });
}

}  // namespace

void add_table_benchmarks(Scope /*scope*/) {
  add_table("memory/local", TableSpace::local);
  add_table("memory/constant", TableSpace::constant);
}

}  // namespace clgauge::bench
