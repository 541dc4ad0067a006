#pragma once

#include <string>
#include <vector>

#include "clgauge/results/tuning.hpp"

namespace clgauge {

/// A file of CLBlast's holds one kernel. So a folder `out` gets a file for each, and anything else gets the
/// first. `tunings` are those of the tune file `file`. Throws InputError.
void export_for_clblast(const std::string& file, std::vector<Tuning> tunings, const std::string& out);

}  // namespace clgauge
