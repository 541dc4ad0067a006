#pragma once

namespace clgauge::bench {

/// `full` adds the long sweeps to the summary.
enum class Scope { summary, full };

void add_compute_benchmarks(Scope scope);
void add_tensor_benchmarks(Scope scope);
void add_cycles_benchmark();
void add_read_benchmarks(Scope scope);
void add_stream_benchmarks();
void add_table_benchmarks();
void add_image_benchmark();
void add_atomic_benchmarks(Scope scope);
void add_latency_benchmarks(Scope scope);
void add_launch_benchmarks(Scope scope);
void add_transfer_benchmarks(Scope scope);
void add_concurrency_benchmarks();
void add_roofline_benchmarks();
void add_sweep_benchmarks();

inline void add_builtin_benchmarks(Scope scope) {
  add_compute_benchmarks(scope);
  add_cycles_benchmark();  // Just after the tensor cores' load, it would count 4% more.
  add_tensor_benchmarks(scope);
  add_read_benchmarks(scope);
  add_stream_benchmarks();
  add_table_benchmarks();
  add_image_benchmark();
  add_atomic_benchmarks(scope);
  add_latency_benchmarks(scope);
  add_launch_benchmarks(scope);
  add_transfer_benchmarks(scope);
  add_concurrency_benchmarks();
  if (scope == Scope::summary) return;
  add_roofline_benchmarks();
  add_sweep_benchmarks();
}

}  // namespace clgauge::bench
