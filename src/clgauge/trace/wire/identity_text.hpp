#pragma once

#include <sstream>
#include <string>

#include "clgauge/device/device_identity.hpp"

// A DeviceIdentity as the text that follows a record. Its strings come from C, so they hold no NUL.

namespace clgauge::layer {

inline std::string identity_as_text(const DeviceIdentity& device) {
  return device.name + '\0' + device.board_name + '\0' + device.platform + '\0' + device.driver + '\0' +
         std::to_string(device.compute_units) + ' ' + std::to_string(device.memory_bytes);
}

inline DeviceIdentity identity_from_text(const std::string& text) {
  DeviceIdentity device;
  std::istringstream fields(text);
  for (auto* const field : {&device.name, &device.board_name, &device.platform, &device.driver})
    std::getline(fields, *field, '\0');
  fields >> device.compute_units >> device.memory_bytes;
  return device;
}

}  // namespace clgauge::layer
