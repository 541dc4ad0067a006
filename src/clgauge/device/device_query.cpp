#include "clgauge/device/device_query.hpp"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "clgauge/device/amd_pci_domain.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

// Vendors' queries that not every version of the OpenCL headers names.
constexpr cl_device_info amd_topology = 0x4037;
constexpr cl_device_info amd_board_name = 0x4038;
constexpr cl_device_info nvidia_pci_bus = 0x4008;
constexpr cl_device_info nvidia_pci_slot = 0x4009;
constexpr cl_device_info nvidia_pci_domain = 0x400A;

struct AmdTopology {
  static constexpr cl_uint pcie = 1;

  cl_uint type;
  std::array<cl_uchar, 17> unused;
  cl_uchar bus, device, function;
};

template <class T>
std::optional<T> queried_value(const DeviceQueries& queries, cl_device_id device, cl_device_info name) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a platform is a handle.
  if (queries.device_info(device, name, sizeof(T), &value, nullptr) != CL_SUCCESS) return std::nullopt;
  return value;
}

std::string queried_text(auto query, auto subject, cl_uint name) {
  std::size_t size = 0;
  if (query(subject, name, 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  if (query(subject, name, size, text.data(), nullptr) != CL_SUCCESS) return {};
  return trim(text.substr(0, text.find('\0')));
}

std::vector<cl_device_id> devices_of_platform(const DeviceQueries& queries, cl_platform_id platform) {
  cl_uint count = 0;
  if (queries.device_ids(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<cl_device_id> devices(count);
  if (queries.device_ids(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr) != CL_SUCCESS)
    return {};
  return devices;
}

std::string format_pci(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function);
}

std::string amd_pci_address(const DeviceQueries& queries, cl_device_id device,
                            const std::vector<cl_device_id>& siblings) {
  std::vector<unsigned> locations;
  std::optional<std::size_t> position;
  for (auto* const sibling : siblings) {
    const auto topology = queried_value<AmdTopology>(queries, sibling, amd_topology);
    if (!topology || topology->type != AmdTopology::pcie) continue;
    if (sibling == device) position = locations.size();
    locations.push_back(topology->bus * 256U + topology->device * 8U + topology->function);
  }
  const auto domain = position ? amd_pci_domain(locations, *position) : std::nullopt;
  if (!position || !domain) return {};
  const auto location = locations[*position];
  return format_pci(*domain, location >> 8U, (location >> 3U) & 31U, location & 7U);
}

std::string pci_address(const DeviceQueries& queries, cl_device_id device, const DeviceInfo& info,
                        const std::vector<cl_device_id>& siblings) {
  if (info.has_extension("cl_khr_pci_bus_info")) {
    const auto pci = queried_value<cl_device_pci_bus_info_khr>(queries, device, CL_DEVICE_PCI_BUS_INFO_KHR);
    if (pci) return format_pci(pci->pci_domain, pci->pci_bus, pci->pci_device, pci->pci_function);
  }
  if (info.has_extension("cl_amd_device_attribute_query")) return amd_pci_address(queries, device, siblings);
  if (info.has_extension("cl_nv_device_attribute_query")) {
    const auto bus = queried_value<cl_uint>(queries, device, nvidia_pci_bus);
    const auto slot = queried_value<cl_uint>(queries, device, nvidia_pci_slot);
    const auto domain = queried_value<cl_uint>(queries, device, nvidia_pci_domain);
    if (bus && slot) return format_pci(domain.value_or(0), *bus, *slot >> 3U, *slot & 7U);
  }
  return {};
}

}  // namespace

DeviceInfo query_identifying_facts(const DeviceQueries& queries, cl_device_id device) {
  const auto text = [&](cl_device_info name) { return queried_text(queries.device_info, device, name); };
  auto* const platform = queried_value<cl_platform_id>(queries, device, CL_DEVICE_PLATFORM).value_or(nullptr);
  const auto siblings = devices_of_platform(queries, platform);
  DeviceInfo info;
  info.name = text(CL_DEVICE_NAME);
  info.platform = queried_text(queries.platform_info, platform, CL_PLATFORM_NAME);
  info.driver = text(CL_DRIVER_VERSION);
  info.extensions = split(text(CL_DEVICE_EXTENSIONS), " ");
  if (info.has_extension("cl_amd_device_attribute_query")) info.board_name = text(amd_board_name);
  info.compute_units = queried_value<cl_uint>(queries, device, CL_DEVICE_MAX_COMPUTE_UNITS).value_or(0);
  info.global_memory_bytes = queried_value<cl_ulong>(queries, device, CL_DEVICE_GLOBAL_MEM_SIZE).value_or(0);
  info.pci_address = pci_address(queries, device, info, siblings);
  // A sub-device is in no list.
  if (const auto listed = std::ranges::find(siblings, device); listed != siblings.end())
    info.index_in_platform = static_cast<std::size_t>(listed - siblings.begin());
  return info;
}

}  // namespace clgauge
