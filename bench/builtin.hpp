#pragma once

namespace clgauge::bench {

/// `full` adds the long sweeps to the summary.
enum class Scope { summary, full };

// In the order in which they run. Each name has a function add_NAME_benchmarks, in a file of this folder.
#define CLGAUGE_BENCHMARKS(X)                                                \
  X(compute)                                                                 \
  X(cycles) /* Just after the tensor cores' load, it would count 4% more. */ \
  X(tensor)                                                                  \
  X(read)                                                                    \
  X(stream)                                                                  \
  X(table)                                                                   \
  X(image)                                                                   \
  X(atomic)                                                                  \
  X(latency)                                                                 \
  X(launch)                                                                  \
  X(transfer)                                                                \
  X(concurrency)                                                             \
  X(roofline)                                                                \
  X(sweep)

#define CLGAUGE_DECLARE(name) void add_##name##_benchmarks(Scope scope);
CLGAUGE_BENCHMARKS(CLGAUGE_DECLARE)
#undef CLGAUGE_DECLARE

inline void add_builtin_benchmarks(Scope scope) {
#define CLGAUGE_ADD(name) add_##name##_benchmarks(scope);
  CLGAUGE_BENCHMARKS(CLGAUGE_ADD)
#undef CLGAUGE_ADD
}

}  // namespace clgauge::bench
