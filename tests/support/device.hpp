#pragma once

#include "clgauge/opencl/session.hpp"

namespace clgauge::test {

/// One for all tests, so that they share its programs. Never destroyed, like the driver beneath it.
inline const Session& pocl() {
  static const auto* const session = new Session("pocl");
  return *session;
}

inline Source saxpy_source() { return Source::from_file(CLGAUGE_SOURCE_DIR "/tests/kernels/saxpy.cl"); }

}  // namespace clgauge::test
