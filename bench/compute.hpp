#pragma once

#include "bench/variants.hpp"

namespace clgauge::bench {

/// Keeps every compute unit busy for milliseconds, and hardly uses the memory.
Task busy_task(const Fixture& fixture);

}  // namespace clgauge::bench
