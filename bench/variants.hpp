#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/support.hpp"

namespace clgauge::bench {

inline constexpr MeasureOptions one_sample{
    .min_warm_up = {}, .min_time = {}, .max_time = {}, .min_samples = 1};

struct Task {
  Launch launch;
  Work work;
  Verifier verify;
};

/// One way to do a row's work. All of a row's variants do the same amount.
struct Variant {
  std::string name;
  /// With the work divided by `cut`, a power of two, as far as it can be.
  std::function<Task(std::size_t cut)> prepare;
};

/// Verifies the fastest variant and measures it afresh, and names it in the row's label. Later processes use
/// the first one's choice. Work that would take over 100 ms is cut.
///
/// If `lack` is given, the variants are probes: where none builds, the row is skipped for that reason.
/// `whole` is the row's usual work, if these variants do another amount.
void measure_fastest(Fixture& fixture, State& state, const std::vector<Variant>& variants,
                     const std::string& lack = {}, const std::optional<Work>& whole = {});

/// With its work cut in the same way.
Task fitted_task(const Variant& variant);

/// Whether the kernel builds.
bool probe(const Fixture& fixture, const std::string& file, const std::string& kernel);

}  // namespace clgauge::bench
