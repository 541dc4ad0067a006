#pragma once

namespace clgauge::layer {

/// Whether the layer may wait for the device here without risking a deadlock.
bool may_wait();

}  // namespace clgauge::layer
