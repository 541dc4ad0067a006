#include "clgauge/tune/execution/station.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clgauge/core/error.hpp"
#include "clgauge/device/device_identity.hpp"
#include "clgauge/opencl/device.hpp"
#include "clgauge/os/cores.hpp"
#include "clgauge/text/text.hpp"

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

std::string Station::label(bool with_rank) const {
  return (with_rank ? fmt::format("rank {}, ", rank) : "") + fmt::format("device {}", device.index);
}

bool Station::shares_hardware_with(const Station& other) const {
  if (machine != other.machine) return false;
  if (device.type == DeviceType::cpu) return true;
  // Slurm may show each rank a different GPU as its device 0.
  return device.pci_address.empty() || other.device.pci_address.empty()
             ? device.index == other.device.index
             : device.pci_address == other.device.pci_address;
}

void to_json(Json& json, const Station& station) {
  json = {{"selector", station.selector},
          {"cores", station.cores},
          {"rank", station.rank},
          {"machine", station.machine},
          {"device", station.device}};
}

void from_json(const Json& json, Station& station) {
  station = {json.at("selector"), json.at("cores"), json.at("rank"), json.at("machine"), json.at("device")};
}

std::vector<Station> find_stations(const TuneOptions& options, const Ranks* ranks) {
  if (ranks == nullptr && options.devices.empty()) return {{options.device, usable_cores()}};
  const auto devices = devices_asked_for(options, ranks != nullptr);
  const auto [place, neighbours] = ranks != nullptr ? ranks->on_machine() : Ranks::Place();
  std::vector<Station> stations;
  for (auto i = place % devices.size(); i < devices.size(); i += neighbours) {
    stations.push_back(
        {.selector = fmt::format("{}:{}", devices[i].platform_index, devices[i].index_in_platform),
         .rank = ranks != nullptr ? ranks->in_job().rank : 0,
         .machine = ranks != nullptr ? ranks->machine() : "",
         .device = devices[i]});
    if (options.devices.empty()) break;
  }
  const auto cores = std::min(usable_cores(), online_cores() / neighbours);
  for (auto& station : stations) station.cores = std::max<std::size_t>(1, cores / stations.size());
  return stations;
}

void require_alike(const std::vector<Station>& stations) {
  const auto describe_station = [&](const Station& station) {
    return station.label(stations.back().rank > 0) +
           (station.machine.empty() ? "" : " on " + station.machine);
  };
  for (const auto& station : stations) {
    const auto devices = compare_devices(identity_of(stations.front().device), identity_of(station.device));
    if (devices.is_same()) continue;
    const auto& [fact, first, other] = devices.differences.front();
    throw InputError(printable(
        fmt::format("unlike devices cannot share a search: the {} is {} for {}, and {} for {}. Choose one "
                    "kind with --device, and tune "
                    "each kind by itself.",
                    fact, first, describe_station(stations.front()), other, describe_station(station))));
  }
}

}  // namespace clgauge
