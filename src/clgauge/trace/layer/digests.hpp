#pragma once

#include <span>

#include "clgauge/trace/layer/launch_sites.hpp"

namespace clgauge::layer {

/// Whether this launch is the site's 1st, 2nd, 4th and so on, and the command wants digests of those.
bool is_due_for_digest(LaunchSite& site);

/// Of all that the kernel's arguments hold, once the device has come to the launch, or has ended it. Nothing
/// if that cannot be read.
std::optional<Key> digest_of_arguments(const KernelObject& kernel, const Queue& queue,
                                       std::span<const cl_event> wait_list = {});

}  // namespace clgauge::layer
