#include "bench/builtin.hpp"
#include "bench/variants.hpp"

namespace clgauge::bench {
namespace {

struct Counting {
  bool in_local_memory;
  /// All work-items, or all of a group, share one counter.
  bool contended;
};

Task counting_task(const Fixture& fixture, Counting counting, std::size_t cut) {
  const auto& device = fixture.session().info();
  const auto local = group_size(device, is_cpu(device) ? 32 : 256);
  const auto items = round_up(amount_of_work(device, 2048, 256), local);
  // One counter for the whole device takes an increment at a time, however many units there are.
  const auto increments = counting.contended && !counting.in_local_memory
                              ? (is_cpu(device) ? 1U << 18U : 1U << 22U) / slowness(device)
                              : amount_of_work(device, 1U << 21U, 1U << 19U);
  const auto rounds = std::max<std::size_t>(increments / items / cut, 1);
  const Buffer<cl_uint> counters(fixture.session(), std::vector<cl_uint>(items));
  std::vector<Argument> arguments{counters, counting.contended ? 0U : 1U, 1U, static_cast<cl_uint>(rounds)};
  if (counting.in_local_memory) arguments.push_back(local_memory_per_item<cl_uint>());
  const auto sharers = !counting.contended ? 1 : counting.in_local_memory ? local : items;
  const auto kernel =
      builtin_kernel(fixture, "atomics.cl", counting.in_local_memory ? "count_locally" : "count_globally");
  return {Launch(kernel, std::move(arguments)).over(items).local(local),
          {.ops = static_cast<double>(items * rounds)},
          expect(counters, [=](std::size_t i) { return i % sharers == 0 ? sharers * rounds : 0; })};
}

void add_counting(const std::string& name, Counting counting) {
  add_benchmark("memory/atomic/" + name, [counting](Fixture& fixture, State& state) {
    measure_fastest(fixture, state,
                    {{"atomic_add", [&](std::size_t cut) { return counting_task(fixture, counting, cut); }}});
  });
}

}  // namespace

void add_atomic_benchmarks(Scope scope) {
  add_counting("uncontended", {.in_local_memory = false, .contended = false});
  add_counting("contended", {.in_local_memory = false, .contended = true});
  if (scope == Scope::summary) return;
  add_counting("local_uncontended", {.in_local_memory = true, .contended = false});
  add_counting("local_contended", {.in_local_memory = true, .contended = true});
}

}  // namespace clgauge::bench
