#pragma once

#include <string_view>

namespace clgauge {

/// To standard output. Throws InputError if it cannot be written, as on a full disk.
void print_result(std::string_view text);
/// One line to standard error, in place of any progress line.
void print_notice(std::string_view line);

/// Replaces the progress line on standard error, if that is a terminal. An empty line clears it.
void show_progress(std::string_view line);

}  // namespace clgauge
