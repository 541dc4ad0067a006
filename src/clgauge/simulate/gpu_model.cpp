#include "clgauge/simulate/gpu_model.hpp"

#include <fmt/format.h>

#include "clgauge/formats/recorded_run.hpp"
#include "clgauge/results/counts.hpp"

namespace clgauge {
namespace {

RunReport default_gpu_profile() {
  static const std::vector<std::pair<const char*, const char*>> embedded{
#include "embedded_profile.inc"
  };
  return *parse_recorded_run(embedded[0].second, embedded[0].first, "real_time", RunDetail::whole).report;
}

}  // namespace

GpuModel GpuModel::from_profile(const std::filesystem::path& file) {
  const auto report = file.empty() ? default_gpu_profile() : read_own_report(file);
  const auto refuse = [&](const std::string& cause) {
    return InputError(fmt::format("--profile {}: {}. Write a GPU's whole profile with: clgauge --out FILE",
                                  file.string(), cause));
  };
  if (report.device.type != DeviceType::gpu)
    throw refuse(fmt::format("is of {}, and the cost model is only for GPUs", report.device.name));
  const auto rate_of = [&](const std::string& name) {
    const auto found = std::ranges::find(report.benchmarks, name, &BenchmarkResult::short_name);
    return found != report.benchmarks.end() && found->overall().has_time() ? found->overall().rate() : 0;
  };
  const auto required = [&](const std::string& name) {
    if (!(rate_of(name) > 0)) throw refuse("has no result for " + name);
    return rate_of(name);
  };
  constexpr double lanes = warp_size;
  // A multiply-add counts as two operations.
  GpuModel model{.device = report.device,
                 .roofs = Roofs(report),
                 .fp32 = required("compute/fp32") / 2 / lanes,
                 .fp64 = rate_of("compute/fp64") / 2 / lanes,
                 .integer = required("compute/int32") / 2 / lanes,
                 .special = required("compute/special/rsqrt") / lanes,
                 .bank_passes = required("memory/local") / 4 / lanes,
                 .memory_bytes = required("memory/triad"),
                 .serial_atomics = required("memory/atomic/contended")};
  // A kernel in double precision cannot run on a GPU that has none. It gets the slowest rate that any has.
  if (model.fp64 == 0) model.fp64 = model.fp32 / 64;
  model.cycles = std::max(rate_of("compute/cycles"), static_cast<double>(report.device.clock_mhz) * 1e6);
  if (model.cycles < 1e7 || report.device.compute_units == 0)
    throw refuse("does not give the device's clock and compute units");

  const auto levels = report.profile ? report.profile->cache_levels : std::vector<CacheLevel>();
  if (levels.size() < 2) throw refuse("shows no cache in its latency rows");
  const auto& last_cache = levels[levels.size() - 2];
  model.l1_bytes = static_cast<double>(std::max(levels.front().bytes, levels.front().upper_bytes));
  model.l2_bytes = static_cast<double>(last_cache.bytes);
  model.l2_upper_bytes = std::max(static_cast<double>(last_cache.upper_bytes), 2 * model.l2_bytes);
  model.l2_latency = last_cache.latency;
  model.memory_latency = levels.back().latency;
  return model;
}

}  // namespace clgauge
