#include "clgauge/cli/simulated_files.hpp"

#include <CLI/CLI.hpp>

#include "clgauge/formats/safe_output.hpp"
#include "clgauge/formats/tune_file.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/simulate/simulator_scope.hpp"

namespace clgauge {

SimulatedFiles::SimulatedFiles(CLI::App& app) : files(app) {
  app.add_option("--tuned", tuned, "Take the configuration that this file of clgauge tune says is best")
      ->type_name("FILE");
  app.add_option("--profile", profile_,
                 "The GPU to simulate, as its report of the built-in suite (default: an H100)")
      ->type_name("FILE");
  app.add_option("--out", out_, "Also write the result here, as JSON")->type_name("FILE");
  app.add_flag("--json", prints_json_, "Print JSON");
}

void SimulatedFiles::validate() {
  out_ = reserve_standard_output(out_);
  files.validate();
  if (files.empty()) throw InputError("there is no kernel. Give a spec or a .cl file; see --help.");
  model = GpuModel::from_profile(profile_);
  if (!tuned.empty()) read_tune_file(tuned);
  load_simulator();
}

std::vector<Workload> SimulatedFiles::load() const {
  const SimulatorScope scope{SimulatedDevice(model->device)};
  if (files.wants_spec_printed()) {
    print_result(files.spec_to_print(SimulatorScope::selector));
    return {};
  }
  using enum KernelFiles::Configurations;
  auto workloads = files.load(SimulatorScope::selector, tuned.empty() ? one_by_one : as_a_space);
  auto inputs = input_files_of(workloads);
  inputs.insert(inputs.end(), {tuned, profile_});
  require_safe_output(out_, inputs);
  return workloads;
}

void SimulatedFiles::publish(const std::string& text, const std::string& json) const {
  print_result(prints_json_ ? json : text);
  if (!out_.empty()) write_file(out_, json);
}

}  // namespace clgauge
