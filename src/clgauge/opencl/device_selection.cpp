#include "clgauge/opencl/device_selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>

#include "clgauge/core/error.hpp"
#include "clgauge/device/device_identity.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

constexpr std::string_view install_advice =
    "Install the vendor's driver (on Debian: nvidia-opencl-icd, intel-opencl-icd, mesa-opencl-icd; "
    "pocl-opencl-icd runs on any CPU), and check that /etc/OpenCL/vendors, or OCL_ICD_VENDORS, lists it. "
    "Some loaders need a slash at the end of that variable. "
    "Mesa's rusticl shows no device until RUSTICL_ENABLE is set.";

std::string inventory(const std::vector<Platform>& platforms) {
  std::string text;
  for (const auto& platform : platforms) {
    if (platform.devices.empty()) text += fmt::format("  platform {}, with no device\n", platform.name);
    for (const auto& [handle, info] : platform.devices) {
      const auto* const flaw = !info.available      ? ": not available"
                               : !info.has_compiler ? ": no compiler"
                                                    : "";
      text += fmt::format("  {}: {}{}\n", info.index, to_string(info), flaw);
    }
  }
  return text;
}

std::optional<std::size_t> parse_index(std::string_view text) {
  std::size_t index = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  return error == std::errc{} && stop == text.data() + text.size() ? std::optional(index) : std::nullopt;
}

std::vector<Device> devices_matching(const std::vector<Platform>& platforms, const std::string& selector) {
  const auto where = [&](const std::function<bool(const DeviceInfo&)>& matches) {
    std::vector<Device> found;
    for (const auto& platform : platforms) {
      std::ranges::copy_if(platform.devices, std::back_inserter(found), matches, &Device::info);
    }
    return found;
  };
  const auto colon = selector.find(':');
  const auto head = selector.substr(0, colon);
  const auto nth = colon == std::string::npos ? std::nullopt : parse_index(selector.substr(colon + 1));

  if (head == "gpu" || head == "cpu" || head == "accelerator") {
    auto found = where([&](const auto& info) { return to_string(info.type) == head; });
    if (colon == std::string::npos) return found;
    return nth && *nth < found.size() ? std::vector{found[*nth]} : std::vector<Device>{};
  }
  if (const auto platform = parse_index(head); platform && nth) {
    return where(
        [&](const auto& info) { return info.platform_index == platform && info.index_in_platform == nth; });
  }
  // Few machines have 100 devices, and "4090" is a name.
  if (const auto index = parse_index(selector); index && *index < 100) {
    return where([&](const auto& info) { return info.index == index; });
  }
  const auto holds = [](const std::string& name, const std::string& part) {
    return lower_case(name).find(part) != std::string::npos;
  };
  if (nth) {
    return where(
        [&](const auto& info) { return holds(info.platform, head) && info.index_in_platform == nth; });
  }
  auto found = where([&](const auto& info) { return holds(identity_of(info).full_name(), selector); });
  if (!found.empty()) return found;
  // PoCL's own name is only in its version.
  return where([&](const auto& info) {
    return holds(info.platform, selector) || holds(platforms[info.platform_index].version, selector);
  });
}

}  // namespace

bool is_emulator(const DeviceInfo& device) {
  // Intel has "FPGA Emulation Device", "EmulatorDevice" and "SimulatorDevice", and Oclgrind "Oclgrind
  // Simulator". The rest draw graphics on the CPU, under rusticl, clvk or OpenCLOn12.
  constexpr std::array marks{"emulat", "simulator", "llvmpipe", "swiftshader", "microsoft basic render"};
  const auto name = lower_case(device.name);
  return std::ranges::any_of(marks, [&](const char* mark) { return name.find(mark) != std::string::npos; });
}

void require_any_device(const std::vector<Platform>& platforms) {
  if (platforms.empty()) throw NoDeviceError(fmt::format("there is no OpenCL platform. {}", install_advice));
  if (std::ranges::all_of(platforms, [](const auto& platform) { return platform.devices.empty(); })) {
    throw NoDeviceError(
        fmt::format("there is no OpenCL device, only:\n{}{}", inventory(platforms), install_advice));
  }
}

Device choose_device(const std::vector<Platform>& platforms, std::string_view selector) {
  require_any_device(platforms);
  auto found = devices_matching(platforms, lower_case(trim(selector)));
  std::erase_if(found, [](const Device& device) { return !device.info.usable(); });
  if (found.empty()) {
    throw NoDeviceError(fmt::format(
        "no usable OpenCL device{}. There are:\n{}Choose one by its number or name with --device or "
        "CLGAUGE_DEVICE. Is yours missing? {}",
        selector.empty() ? "" : fmt::format(" matches '{}'", selector), inventory(platforms),
        install_advice));
  }
  return *std::ranges::min_element(
      found, {}, [](const Device& device) { return std::pair(is_emulator(device.info), device.info.type); });
}

}  // namespace clgauge
