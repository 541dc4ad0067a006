#pragma once

#include <map>
#include <optional>
#include <string>

#include "clgauge/simulate/simulation.hpp"

namespace clgauge {

/// Throws NoDeviceError, which says what to install.
const SimulatorModule& load_simulator();

/// If a process first calls OpenCL while this exists, Oclgrind is its only device.
class SimulatorScope {
 public:
  static constexpr const char* selector = "oclgrind";

  explicit SimulatorScope(const SimulatedDevice& device);
  SimulatorScope(const SimulatorScope&) = delete;
  SimulatorScope& operator=(const SimulatorScope&) = delete;
  ~SimulatorScope();

 private:
  /// What the environment had.
  std::map<std::string, std::optional<std::string>> replaced_;
};

}  // namespace clgauge
