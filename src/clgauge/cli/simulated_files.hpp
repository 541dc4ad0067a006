#pragma once

#include "clgauge/cli/kernel_files.hpp"
#include "clgauge/simulate/gpu_model.hpp"

namespace clgauge {

/// The flags that `check` and `explain` share, and what they make of them.
class SimulatedFiles {
 public:
  explicit SimulatedFiles(CLI::App& app);

  /// After the flags are parsed. Throws InputError, or NoDeviceError if there is no simulator.
  void validate();
  /// With Oclgrind as the device that is asked about a .cl file. With --emit-spec, prints that and gives
  /// none.
  std::vector<Workload> load() const;
  /// Prints one of the two, and writes the JSON to --out.
  void publish(const std::string& text, const std::string& json) const;

  KernelFiles files;
  std::string tuned;
  std::optional<GpuModel> model;

 private:
  std::string profile_;
  std::string out_;
  bool prints_json_ = false;
};

}  // namespace clgauge
