#include "clgauge/core/device_info.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/text/strings.hpp"

namespace clgauge {

std::string to_string(DeviceType type) {
  constexpr std::array names{"accelerator", "gpu", "cpu", "other"};
  return names.at(static_cast<std::size_t>(type));
}

bool DeviceInfo::has_extension(std::string_view extension) const {
  return std::ranges::find(extensions, extension) != extensions.end();
}

std::string to_string(const DeviceInfo& device) {
  return printable(fmt::format("{} ({}{} {}:{}, {}, driver {})", device.name,
                               device.board_name.empty() ? "" : device.board_name + ", ",
                               to_string(device.type), device.platform_index, device.index_in_platform,
                               device.platform, device.driver));
}

}  // namespace clgauge
