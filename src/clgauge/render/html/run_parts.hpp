#pragma once

#include "clgauge/render/html/sections.hpp"

// What the sections of a device and of any other run share.

namespace clgauge::page {

/// Charts of the sweeps of local sizes, and of the other families, among `rows`.
void add_family_charts(Section& section, const std::vector<const RunRow*>& rows, const Run& run);

std::vector<std::string> notices_of(const Run& run);

DataTable benchmarks_table(const Run& run);
/// A row for each benchmark, and a column for each run.
DataTable side_by_side_table(Runs runs, bool by_rate);

}  // namespace clgauge::page
