#pragma once

#include <functional>

#include "clgauge/opencl/session.hpp"

namespace clgauge {

/// A function that enqueues a read of more memory than the device's caches hold.
std::function<void()> make_cache_evictor(const Session& session);

}  // namespace clgauge
