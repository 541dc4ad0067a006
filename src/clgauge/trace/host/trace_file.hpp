#pragma once

#include "clgauge/trace/host/recording.hpp"

namespace clgauge {

inline constexpr int trace_format_version = 1;

/// Chrome's trace-event JSON, with the summary under the key "clgauge".
std::string trace_file_text(const Recording& recording, const TraceSummary& summary);

}  // namespace clgauge
