#pragma once

namespace clgauge {

/// What one launch does, for rates. Zero stands for "not counted".
struct Work {
  double bytes = 0;
  double flops = 0;
  /// Integer operations.
  double ops = 0;
  double items = 0;
};

}  // namespace clgauge
