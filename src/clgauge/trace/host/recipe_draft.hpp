#pragma once

#include "clgauge/core/settings.hpp"
#include "clgauge/source/includes.hpp"
#include "clgauge/trace/host/recording.hpp"

namespace clgauge {

/// The three expressions of the kernel's reqd_work_group_size. Empty if it has none that is spelled out.
std::vector<std::string> required_size_in(const Compilation& compilation, const std::string& kernel);

/// A recipe to edit. As it stands, it describes the program's own launch, with `macros` as its parameters.
std::string recipe_draft(const Recording::KernelLaunch& launch, const Compilation& compilation,
                         const Settings& macros);

}  // namespace clgauge
