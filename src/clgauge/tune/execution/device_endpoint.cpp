#include "clgauge/tune/execution/device_endpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/device/device_identity.hpp"
#include "clgauge/opencl/device.hpp"
#include "clgauge/os/cores.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

std::vector<DeviceInfo> devices_asked_for(const TuneOptions& options, bool in_job) {
  std::vector<DeviceInfo> devices;
  const auto add = [&](const DeviceInfo& device) {
    if (std::ranges::count(devices, device.index, &DeviceInfo::index) == 0) devices.push_back(device);
  };
  for (const auto& selector : options.devices) {
    if (selector != "all") add(select_device(selector).info);
  }
  if (!options.devices.empty() && std::ranges::count(options.devices, "all") == 0) return devices;

  const auto chosen = select_device(options.device).info;
  add(chosen);
  // "1" and "gpu:1" name one device, where "gpu" and "H100" name a kind.
  const char* const from_environment = std::getenv("CLGAUGE_DEVICE");
  const auto selector =
      options.device.empty() && from_environment != nullptr ? from_environment : options.device;
  const bool names_one = selector == std::to_string(chosen.index) || selector.find(':') != std::string::npos;
  if (in_job && options.devices.empty() && names_one) return devices;
  for (const auto& [handle, info] : list_devices()) {
    if (info.usable() && compare_devices(identity_of(info), identity_of(chosen)).is_same()) add(info);
  }
  return devices;
}

}  // namespace

std::string DeviceEndpoint::label(bool with_rank) const {
  return (with_rank ? fmt::format("rank {}, ", rank) : "") + fmt::format("device {}", device.index);
}

bool DeviceEndpoint::shares_hardware_with(const DeviceEndpoint& other) const {
  if (machine != other.machine) return false;
  if (device.type == DeviceType::cpu) return true;
  // Slurm may show each rank a different GPU as its device 0.
  return device.pci_address.empty() || other.device.pci_address.empty()
             ? device.index == other.device.index
             : device.pci_address == other.device.pci_address;
}

void to_json(Json& json, const DeviceEndpoint& endpoint) {
  json = {{"selector", endpoint.selector},
          {"cores", endpoint.cores},
          {"rank", endpoint.rank},
          {"machine", endpoint.machine},
          {"device", endpoint.device}};
}

void from_json(const Json& json, DeviceEndpoint& endpoint) {
  endpoint = {json.at("selector"), json.at("cores"), json.at("rank"), json.at("machine"), json.at("device")};
}

std::vector<DeviceEndpoint> find_endpoints(const TuneOptions& options, const Ranks* ranks) {
  if (ranks == nullptr && options.devices.empty()) return {{options.device, usable_cores()}};
  const auto devices = devices_asked_for(options, ranks != nullptr);
  const auto [place, neighbours] = ranks != nullptr ? ranks->on_machine() : Ranks::Place();
  std::vector<DeviceEndpoint> endpoints;
  for (auto i = place % devices.size(); i < devices.size(); i += neighbours) {
    endpoints.push_back(
        {.selector = fmt::format("{}:{}", devices[i].platform_index, devices[i].index_in_platform),
         .rank = ranks != nullptr ? ranks->in_job().rank : 0,
         .machine = ranks != nullptr ? ranks->machine() : "",
         .device = devices[i]});
    if (options.devices.empty()) break;
  }
  const auto cores = std::min(usable_cores(), online_cores() / neighbours);
  for (auto& endpoint : endpoints) endpoint.cores = std::max<std::size_t>(1, cores / endpoints.size());
  return endpoints;
}

void require_alike(const std::vector<DeviceEndpoint>& endpoints) {
  const auto describe_endpoint = [&](const DeviceEndpoint& endpoint) {
    return endpoint.label(endpoints.back().rank > 0) +
           (endpoint.machine.empty() ? "" : " on " + endpoint.machine);
  };
  for (const auto& endpoint : endpoints) {
    const auto devices = compare_devices(identity_of(endpoints.front().device), identity_of(endpoint.device));
    if (devices.is_same()) continue;
    const auto& [fact, first, other] = devices.differences.front();
    throw InputError(printable(
        fmt::format("unlike devices cannot share a search: the {} is {} for {}, and {} for {}. Choose one "
                    "kind with --device, and tune each kind by itself.",
                    fact, first, describe_endpoint(endpoints.front()), other, describe_endpoint(endpoint))));
  }
}

}  // namespace clgauge
