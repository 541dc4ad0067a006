#pragma once

#include <functional>
#include <string_view>

#include "clgauge/worker/channel.hpp"

namespace clgauge {

/// If this process was started as a worker in `role`, calls `serve` and exits; otherwise returns at once.
/// An exception from `serve` is thrown again in the parent.
void serve_as_worker(std::string_view role, const std::function<void(Channel&)>& serve);

}  // namespace clgauge
