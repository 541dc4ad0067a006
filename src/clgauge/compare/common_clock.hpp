#pragma once

#include <string>
#include <vector>

#include "clgauge/formats/recorded_run.hpp"

namespace clgauge {

/// A benchmark falls back to the host's clock where its event times fail. Where that happened in only some of
/// the runs, this gives it the host's time in all. Returns a warning for each such benchmark.
std::vector<std::string> use_common_clock(const std::vector<RecordedRun*>& runs, const std::string& figure);

}  // namespace clgauge
