#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

namespace clgauge {

/// The PCI domain of the device at `position` in AMD's platform. Its OpenCL gives only each device's
/// location, bus << 8 | device << 3 | function, and the four GPUs of an MI300A node have the same one. So
/// this asks Linux's amdkfd driver, as ROCm does. Nothing if the device could be in more than one domain.
std::optional<unsigned> amd_pci_domain(
    const std::vector<unsigned>& locations, std::size_t position,
    const std::filesystem::path& nodes = "/sys/class/kfd/kfd/topology/nodes");

}  // namespace clgauge
