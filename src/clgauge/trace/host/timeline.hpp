#pragma once

#include "clgauge/trace/host/recording.hpp"

namespace clgauge {

/// Appends the trace events, one to a line, with commas between them.
void append_timeline(std::string& text, const Recording& recording);

}  // namespace clgauge
