#include "clgauge/results/roofline.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clgauge {

Roofs::Roofs(const RunReport& report) : device(identity_of(report.device)) {
  for (const auto& result : report.benchmarks) {
    const auto name = result.short_name();
    const auto row = result.overall();
    if (!row.has_time()) continue;
    if (name == "compute/fp16") fp16 = row.rate();
    if (name == "compute/fp32") fp32 = row.rate();
    if (name == "compute/fp64") fp64 = row.rate();
    if (name == "launch/start_to_end") empty_launch = row.measurement.median;
    if (is_stream_row(name)) bytes_per_second = std::max(bytes_per_second, row.rate());
  }
}

void place_under_roofs(Repetition& row, const Work& work, std::size_t float_bytes, const Roofs& roofs) {
  auto& warnings = row.measurement.warnings;
  const double peak = float_bytes == 2 ? roofs.fp16 : float_bytes == 8 ? roofs.fp64 : roofs.fp32;
  if (work.bytes == 0 && work.flops == 0) {
    warnings.emplace_back(R"(it has no place on the roofline. Give the spec its "bytes" and "flops".)");
    return;
  }
  if (work.flops > 0 && peak == 0) {
    warnings.push_back(fmt::format("the profile has no compute/fp{} row. Write it anew: clgauge --out FILE",
                                   8 * float_bytes));
    return;
  }
  struct Bound {
    Seconds least_time;
    std::string cause;
  };
  const Bound memory{Seconds(work.bytes / roofs.bytes_per_second), "memory"};
  const Bound arithmetic{Seconds(work.flops > 0 ? work.flops / peak : 0),
                         fmt::format("FP{} arithmetic", 8 * float_bytes)};
  const auto& roof = std::ranges::max(memory, arithmetic, {}, &Bound::least_time);
  const double share = roof.least_time / row.measurement.median;
  row.counters["roof_share"] = share;
  if (work.bytes > 0 && work.flops > 0) row.counters["flops_per_byte"] = work.flops / work.bytes;
  if (row.measurement.median < 2 * roofs.empty_launch && roof.least_time < roofs.empty_launch) {
    row.label = "bound by the launch: give it more work";
  } else if (share > 1.1) {
    row.label = roof.cause == memory.cause
                    ? "past the memory roof: a cache serves it, or \"bytes\" is too high"
                    : "past the " + roof.cause + " roof: check \"flops\"";
  } else {
    row.label = "bound by " + roof.cause;
  }
}

}  // namespace clgauge
