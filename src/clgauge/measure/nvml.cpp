#include "clgauge/measure/nvml.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <vector>

namespace clgauge {
namespace {

/// False if the library or the function is missing, or the call fails.
template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
  static void* const library = ::dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  void* const function = library != nullptr ? ::dlsym(library, name) : nullptr;
  return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

template <class Value, class... Arguments>
std::optional<Value> ask_nvml(const char* name, Arguments... arguments) {
  Value value{};
  return call_nvml(name, arguments..., &value) ? std::optional(value) : std::nullopt;
}

}  // namespace

bool Nvml::is_available() {
  static const bool started = call_nvml("nvmlInit_v2");
  return started;
}

std::optional<Nvml> Nvml::of(const DeviceInfo& device) {
  if (device.pci_address.empty() || !is_available()) return std::nullopt;
  const auto handle = ask_nvml<void*>("nvmlDeviceGetHandleByPciBusId_v2", device.pci_address.c_str());
  return handle ? std::optional(Nvml(*handle)) : std::nullopt;
}

std::optional<double> Nvml::energy_joules() const {
  const auto millijoules = ask_nvml<std::uint64_t>("nvmlDeviceGetTotalEnergyConsumption", handle_);
  return millijoules ? std::optional(static_cast<double>(*millijoules) / 1000) : std::nullopt;
}

std::string Nvml::throttling() const {
  const auto reasons =
      ask_nvml<std::uint64_t>("nvmlDeviceGetCurrentClocksThrottleReasons", handle_).value_or(0);
  std::vector<std::string_view> causes;
  if ((reasons & 0x84U) != 0) causes.emplace_back("its power limit");
  if ((reasons & 0x60U) != 0) causes.emplace_back("its temperature");
  if ((reasons & 0xECU) == 0x8U) causes.emplace_back("a hardware slowdown");
  return fmt::format("{}", fmt::join(causes, " and "));
}

std::optional<unsigned> Nvml::clock_mhz(ClockDomain domain) const {
  return ask_nvml<unsigned>("nvmlDeviceGetClockInfo", handle_, static_cast<unsigned>(domain));
}

std::optional<unsigned> Nvml::max_clock_mhz(ClockDomain domain) const {
  return ask_nvml<unsigned>("nvmlDeviceGetMaxClockInfo", handle_, static_cast<unsigned>(domain));
}

std::optional<unsigned> Nvml::fp32_lanes() const {
  return ask_nvml<unsigned>("nvmlDeviceGetNumGpuCores", handle_);
}

std::optional<unsigned> Nvml::memory_bus_bits() const {
  return ask_nvml<unsigned>("nvmlDeviceGetMemoryBusWidth", handle_);
}

std::optional<unsigned> Nvml::pcie_generation() const {
  return ask_nvml<unsigned>("nvmlDeviceGetMaxPcieLinkGeneration", handle_);
}

std::optional<unsigned> Nvml::pcie_lanes() const {
  return ask_nvml<unsigned>("nvmlDeviceGetMaxPcieLinkWidth", handle_);
}

std::optional<int> Nvml::compute_capability() const {
  int major = 0;
  const auto minor = ask_nvml<int>("nvmlDeviceGetCudaComputeCapability", handle_, &major);
  return minor ? std::optional(10 * major + *minor) : std::nullopt;
}

}  // namespace clgauge
