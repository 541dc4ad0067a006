#pragma once

#include "clgauge/render/html/sections.hpp"

// Each takes one profile, which it shows in detail, or several, which it shows side by side.

namespace clgauge::page {

std::vector<Chart> peak_charts(Runs profiles);
Chart roofline_chart(Runs profiles, const std::vector<RooflineKernel>& kernels);
Chart latency_chart(Runs profiles);
/// `direction` is "to_device" or "from_device".
Chart transfer_chart(Runs profiles, const std::string& direction);

/// This has room for kernels that state only their bytes or only their flops.
Chart roof_share_chart(const Run& profile, const std::vector<RooflineKernel>& kernels);

/// The device's name, where there is only one.
inline std::string subject_of(Runs runs) { return runs.size() == 1 ? runs.front()->label : ""; }

}  // namespace clgauge::page
