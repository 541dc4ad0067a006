#pragma once

#include <string>

#include "clgauge/results/json.hpp"
#include "clgauge/results/tuning.hpp"

// The results of other tuners. `heading` is the file without its entries. The readers throw at what they
// lack.

namespace clgauge {

/// The name, device and sizes of a Kernel Tuner cache.
Tuning cache_heading(const Json& heading);
TuningTrial cache_trial(const Json& entry, const Json& heading);

TuningTrial t4_trial(const Json& entry, const Json& heading);
/// Every trial. A local size that was searched becomes the parameters local_x, local_y and local_z, which are
/// 0 where the driver chose.
std::string tuning_as_t4(const Tuning& tuning);

/// Settings from JSON of any kind: a boolean becomes 0 or 1, and a list its text.
Setting foreign_setting(const Json& value);
/// `time` is the figure that the other tuner went by, and `runs` its samples or null. Both are in `unit`.
Measurement foreign_measurement(double time, const Json& runs, Nanoseconds unit);

}  // namespace clgauge
