#pragma once

#include <string>
#include <vector>

#include "bench/variants.hpp"

namespace clgauge::bench {

/// How a kernel's work-items go through a buffer. See EACH_ACCESS in kernels/common.cl.
struct Access {
  std::size_t lanes = 4;
  std::size_t loads = 1;
  std::size_t local = 256;
  std::size_t rounds = 1;
  /// Stores bypass the cache.
  bool streaming = false;

  std::size_t elements_per_item() const { return lanes * loads * rounds; }
  /// `count` divided by `cut`, but at least a work-group's worth.
  std::size_t elements(std::size_t count, std::size_t cut) const;
  std::string options() const;
  Launch over_elements(const Launch& launch, std::size_t count) const;
};

/// A CPU's work-item runs alone through `streams` long stretches.
Access cpu_access(const DeviceInfo& device, std::size_t streams, bool streaming = false);

/// A variant for each access, made to fit the device and a buffer of `count` elements.
std::vector<Variant> access_variants(const DeviceInfo& device, std::vector<Access> accesses,
                                     std::size_t count,
                                     const std::function<Task(const Access&, std::size_t cut)>& prepare);

/// For a kernel that calls tally(). `launch_with` takes its first two arguments.
Task tallied_task(const Fixture& fixture,
                  const std::function<Launch(const Buffer<cl_uint>&, cl_uint)>& launch_with,
                  std::size_t bytes, std::function<cl_uint()> expected_total);

}  // namespace clgauge::bench
