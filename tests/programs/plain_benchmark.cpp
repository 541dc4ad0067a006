// A Google Benchmark program that knows nothing of clgauge. VERSION=new makes it the changed one.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

bool is_new() {
  const char* const version = std::getenv("VERSION");
  return version != nullptr && std::string_view(version) == "new";
}

void take(benchmark::State& state, double seconds) {
  while (state.KeepRunning()) state.SetIterationTime(seconds);
  state.counters["hits"] = is_new() ? 50 : 100;
}

void steady(benchmark::State& state) { take(state, 0.010); }
void slows(benchmark::State& state) { take(state, is_new() ? 0.012 : 0.010); }
void errs(benchmark::State& state) { is_new() ? state.SkipWithError("no memory") : steady(state); }
void crashes(benchmark::State& state) { is_new() ? std::abort() : steady(state); }

void hangs(benchmark::State& state) {
  while (is_new()) ::pause();
  steady(state);
}

BENCHMARK(steady)->Name("sum<a[2]> (x+y)*?")->UseManualTime();
BENCHMARK(slows)->UseManualTime();
BENCHMARK(errs)->UseManualTime();
BENCHMARK(crashes)->UseManualTime();
BENCHMARK(hangs)->UseManualTime();
BENCHMARK(steady)->Name(is_new() ? "arrives" : "leaves")->UseManualTime();

}  // namespace

int main(int argc, char** argv) {
  std::puts("a banner, which is no benchmark");
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
