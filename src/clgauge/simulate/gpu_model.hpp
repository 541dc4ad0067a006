#pragma once

#include <filesystem>

#include "clgauge/results/roofline.hpp"

namespace clgauge {

/// The constants of the cost model that a device's profile measures. Rates are a second, for the whole
/// device.
struct GpuModel {
  /// An empty path stands for the H100's, which the program carries. Throws InputError.
  static GpuModel from_profile(const std::filesystem::path& file);

  DeviceInfo device;
  Roofs roofs;
  double cycles = 0;
  /// Instructions of whole warps.
  double fp32 = 0;
  double fp64 = 0;
  double integer = 0;
  double special = 0;
  /// Through the banks of local memory, which the first cache shares.
  double bank_passes = 0;
  double memory_bytes = 0;
  /// On one address.
  double serial_atomics = 0;

  double l1_bytes = 0;
  /// All of a working set up to the first size stays in the second cache, and none of one over the second.
  double l2_bytes = 0;
  double l2_upper_bytes = 0;
  Seconds l2_latency{};
  Seconds memory_latency{};
};

}  // namespace clgauge
