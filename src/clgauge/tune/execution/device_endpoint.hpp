#pragma once

#include <string>
#include <vector>

#include "clgauge/results/json.hpp"
#include "clgauge/tune/execution/ranks.hpp"
#include "clgauge/tune/tune.hpp"

namespace clgauge {

/// A device, and the rank whose workers use it.
struct DeviceEndpoint {
  /// For select_device(), in that rank.
  std::string selector;
  /// Those that its workers may use.
  std::size_t cores = 1;
  std::size_t rank = 0;
  std::string machine{};
  /// Not filled in for a lone endpoint.
  DeviceInfo device{};

  /// "device 1", or "rank 2, device 1"
  std::string label(bool with_rank) const;
  /// Then their timings would disturb each other. CPU devices share the cores of their machine.
  bool shares_hardware_with(const DeviceEndpoint& other) const;
};

void to_json(Json& json, const DeviceEndpoint& endpoint);
void from_json(const Json& json, DeviceEndpoint& endpoint);

/// This process's own. `ranks` is null outside a job; in one, the ranks on a machine share out its devices.
std::vector<DeviceEndpoint> find_endpoints(const TuneOptions& options, const Ranks* ranks);

/// Throws InputError, with what differs, unless a time from any can be held against a time from any other.
void require_alike(const std::vector<DeviceEndpoint>& endpoints);

}  // namespace clgauge
