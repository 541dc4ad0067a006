#pragma once

namespace clgauge::layer {

/// Whether the layer may wait for the device here without risking a deadlock.
bool may_wait();
bool is_in_callback();

}  // namespace clgauge::layer
