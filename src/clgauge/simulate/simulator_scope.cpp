#include "clgauge/simulate/simulator_scope.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "clgauge/os/own_files.hpp"

namespace clgauge {
namespace {

constexpr const char* simulator_library = "libclgauge_simulator.so";

void set_variable(const std::string& name, const std::optional<std::string>& value) {
  value ? ::setenv(name.c_str(), value->c_str(), 1) : ::unsetenv(name.c_str());
}

}  // namespace

const SimulatorModule& load_simulator() {
  const auto refuse = [](const std::string& cause) {
    return NoDeviceError(fmt::format(
        "this needs the simulator, and {}. Install the package clgauge-simulator. To build it instead, "
        "install "
        "oclgrind, liboclgrind-dev and llvm-14-dev, and build clgauge again; scripts/run does both.",
        cause));
  };
  const auto path = own_library(simulator_library);
  if (!std::filesystem::exists(path)) throw refuse(path.string() + " is missing");
  auto* const library = ::dlopen(path.c_str(), RTLD_NOW);
  if (library == nullptr) throw refuse(fmt::format("it does not load ({})", ::dlerror()));
  const auto& module = *static_cast<const SimulatorModule*>(::dlsym(library, simulator_symbol));
  if (!std::filesystem::exists(module.driver)) throw refuse(fmt::format("{} is missing", module.driver));
  return module;
}

SimulatorScope::SimulatorScope(const SimulatedDevice& device) {
  const std::string driver = load_simulator().driver;
  std::map<std::string, std::optional<std::string>> wanted{
      // One for ocl-icd, and one for the Khronos loader.
      {"OCL_ICD_VENDORS", driver},
      {"OCL_ICD_FILENAMES", driver},
      {"OPENCL_LAYERS", std::nullopt},
      {"OCLGRIND_PLUGINS", simulator_library},
      {"OCLGRIND_COMPUTE_UNITS", std::to_string(device.compute_units)},
      {"OCLGRIND_LOCAL_MEM_SIZE", std::to_string(device.local_memory_bytes)},
      {"OCLGRIND_MAX_WGSIZE", std::to_string(device.max_group_size)},
      // The most that it can state.
      {"OCLGRIND_GLOBAL_MEM_SIZE", std::to_string(UINT32_MAX)},
      {"OCLGRIND_CONSTANT_MEM_SIZE", std::to_string(UINT32_MAX)}};
  for (const auto* const name : {"OCLGRIND_BUILD_OPTIONS", "OCLGRIND_INTERACTIVE", "OCLGRIND_QUICK"})
    wanted[name] = std::nullopt;
  for (const auto& [name, value] : wanted) {
    const char* const present = std::getenv(name.c_str());
    replaced_[name] = present != nullptr ? std::optional<std::string>(present) : std::nullopt;
    set_variable(name, value);
  }
}

SimulatorScope::~SimulatorScope() {
  for (const auto& [name, value] : replaced_) set_variable(name, value);
}

}  // namespace clgauge
