#pragma once

#include "clgauge/device/device_identity.hpp"
#include "clgauge/results/run_report.hpp"

namespace clgauge {

/// The measured peaks of a device. 0 where the report lacks the row.
struct Roofs {
  explicit Roofs(const RunReport& report);

  DeviceIdentity device;
  double fp16 = 0;
  double fp32 = 0;
  double fp64 = 0;
  double bytes_per_second = 0;
  /// The device's time for a kernel that does next to nothing.
  Nanoseconds empty_launch{};
};

/// Gives a measured row the counters `roof_share` and `flops_per_byte`, and a label that says what bounds it.
/// `float_bytes` is the size of the floating type that it computes in.
void place_under_roofs(Repetition& row, const Work& work, std::size_t float_bytes, const Roofs& roofs);

}  // namespace clgauge
