#pragma once

#include <cstdlib>
#include <string>

#include "clgauge/opencl/session.hpp"

namespace clgauge::test {

/// PoCL, unless scripts/with-driver has made another driver the only one.
inline std::string device() { return std::getenv("CLGAUGE_TEST_DRIVER") != nullptr ? "0" : "pocl"; }

/// One for all tests, so that they share its programs. Never destroyed, like the driver beneath it.
inline const Session& session() {
  static const auto* const shared = new Session(device());
  return *shared;
}

inline Source saxpy_source() { return Source::from_file(CLGAUGE_SOURCE_DIR "/tests/kernels/saxpy.cl"); }

}  // namespace clgauge::test
