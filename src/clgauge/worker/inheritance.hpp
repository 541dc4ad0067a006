#pragma once

#include <memory>

#include "clgauge/os/activity.hpp"

// What a worker gets from its parent.

namespace clgauge {

/// "ROLE PARENT_PID"
inline constexpr const char* worker_variable = "CLGAUGE_WORKER";
/// High, to stay clear of those that a shell hands to the program.
inline constexpr int worker_channel_descriptor = 200;
inline constexpr int worker_shared_activity_descriptor = 201;

std::shared_ptr<SharedActivity> map_shared_activity(int descriptor);

}  // namespace clgauge
