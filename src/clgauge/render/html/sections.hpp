#pragma once

#include <span>

#include "clgauge/compare/run_set.hpp"
#include "clgauge/device/device_identity.hpp"
#include "clgauge/formats/saved_trace.hpp"
#include "clgauge/render/html/run.hpp"
#include "clgauge/results/comparison.hpp"
#include "clgauge/results/explanation.hpp"
#include "clgauge/results/tuning.hpp"

// A section of the page for each kind of result.

namespace clgauge::page {

using Runs = std::span<const Run* const>;

struct RooflineKernel {
  std::string name;
  DeviceIdentity device;
  /// One of them may be 0.
  double flops_per_second;
  double bytes_per_second;
  bool is_tuned = false;
};

/// `kernels` are those to hold against its roofs.
Section device_section(const Run& profile, const std::vector<RooflineKernel>& kernels);
Section devices_side_by_side(Runs profiles);
Section device_list_section(const std::vector<DeviceInfo>& devices, const std::string& file);

Section run_section(const Run& run);
/// Nothing if they have no benchmark in common.
std::optional<Section> runs_side_by_side(Runs runs);

/// A tuning, with the words that tell it from the others of its file.
struct NamedTuning {
  const Tuning* tuning;
  std::string title;
  std::string device;
};

std::vector<NamedTuning> name_tunings(const std::vector<Tuning>& tunings);
Section tuning_section(const NamedTuning& named);
Section tunings_overview(const std::vector<NamedTuning>& tunings, const std::string& file);

Section comparison_section(Comparison comparison, const std::string& file);
DataTable shifts_table(const std::vector<LevelShift>& shifts);
Section trend_section(const RunSet& set, double threshold);

Section trace_section(SavedTrace trace);

Section check_section(const std::vector<CheckedKernel>& checks, const std::string& file);
std::vector<Section> explanation_sections(const ExplanationReport& report);

}  // namespace clgauge::page
