#pragma once

#include <cstddef>
#include <optional>

namespace clgauge {

/// What the driver says that a built kernel takes. Of a job, the most of any of its kernels.
struct KernelResources {
  /// For each work-item. Only NVIDIA's driver gives it, and not for a build that it takes from its cache.
  std::optional<std::size_t> registers{};
  /// For each work-item: what did not fit in the registers. NVIDIA's and Intel's drivers give it.
  std::optional<std::size_t> spill_bytes{};
  /// For each work-item.
  std::size_t private_bytes = 0;
  /// For each work-group, with that of the arguments.
  std::size_t local_bytes = 0;
};

}  // namespace clgauge
