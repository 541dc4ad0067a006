#pragma once

namespace clgauge::bench {

void add_compute_benchmarks();
void add_memory_benchmarks();
void add_launch_benchmarks();
void add_transfer_benchmarks();
void add_sweep_benchmarks();

inline void add_builtin_benchmarks() {
  add_compute_benchmarks();
  add_memory_benchmarks();
  add_launch_benchmarks();
  add_transfer_benchmarks();
  add_sweep_benchmarks();
}

}  // namespace clgauge::bench
