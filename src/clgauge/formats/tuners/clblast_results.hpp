#pragma once

#include <string>

#include "clgauge/results/tuning.hpp"

namespace clgauge {

/// What CLBlast's files say of a device, and a tune file does not. Each may be empty.
struct ClblastPlatform {
  std::string vendor{};
  std::string version{};
  /// "SM9.0", for NVIDIA's devices.
  std::string compute_capability{};
};

/// Whether it is of a kernel that CLBlast tunes, and has a winner with parameters.
bool is_clblast_tuning(const Tuning& tuning);

/// "clblast_xgemm_2_32.json", as CLBlast's tuner would name it. These two throw InputError if the precision
/// is not known.
std::string clblast_file_name(const Tuning& tuning);
/// The finalists, in the JSON of CLBlast's tuners.
std::string tuning_as_clblast(const Tuning& tuning, const ClblastPlatform& platform);

}  // namespace clgauge
