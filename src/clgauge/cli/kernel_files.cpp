#include "clgauge/cli/kernel_files.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "clgauge/cli/commands.hpp"
#include "clgauge/fixture/flags.hpp"
#include "clgauge/formats/tuners/t1.hpp"
#include "clgauge/infer/infer_spec.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

bool is_kernel_source(const std::string& file) {
  const auto extension = lower_case(std::filesystem::path(file).extension().string());
  return extension == ".cl" || extension == ".ocl" || extension == ".opencl";
}

/// "w,h" or "16x16". Commas inside brackets belong to an expression.
std::vector<std::string> dimensions_in(const std::string& text) {
  if (text.find_first_not_of("0123456789x") == std::string::npos && !text.starts_with("0x") && text != "x")
    return split(text, "x");
  std::vector<std::string> pieces(1);
  int depth = 0;
  for (const char letter : text) {
    depth += letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
    if (letter == ',' && depth == 0) {
      pieces.emplace_back();
    } else {
      pieces.back() += letter;
    }
  }
  return pieces;
}

void refuse_mistyped_subcommand(const std::string& word) {
  std::error_code ignored;
  if (word.find_first_of("./") != std::string::npos || std::filesystem::exists(word, ignored)) return;
  std::vector<std::string> names;
  names.reserve(subcommands.size());
  for (const auto& subcommand : subcommands) names.emplace_back(subcommand.name);
  throw InputError(
      fmt::format("'{}' is neither a file nor a subcommand. {} To profile the device, give neither.", word,
                  suggest(word, names)));
}

}  // namespace

KernelFiles::KernelFiles(CLI::App& app) {
  app.add_option("files", files_, "Specs or T1 files (.json), or kernels (.cl)")
      ->type_name("FILE")
      ->take_all();
  add_repeated_flag(app, "--set", hints_.assignments, "NAME=VALUE",
                    "A size or parameter; for a .cl file, also an argument or a buffer's count");
  auto* const no_spec = "For a .cl file";
  app.add_option_function<std::string>(
         "--global", [this](const auto& text) { hints_.global = dimensions_in(text); },
         "The work-items: N, or W,H")
      ->type_name("SIZE")
      ->group(no_spec);
  app.add_option_function<std::string>(
         "--local", [this](const auto& text) { hints_.local = dimensions_in(text); },
         "A fixed work-group size")
      ->type_name("SIZE")
      ->group(no_spec);
  app.add_flag("--pad", hints_.pad, "The kernel checks its bounds, so --global may be rounded up")
      ->group(no_spec);
  app.add_option("--kernel", hints_.kernel, "Its name, if the file has several")->group(no_spec);
  app.add_option("--options", hints_.options, "Build options")->group(no_spec);
  app.add_flag("--emit-spec", emit_spec_,
               "Print the spec that a .cl or T1 file comes to, and measure nothing");
}

void KernelFiles::validate() const {
  std::ranges::for_each(files_, refuse_mistyped_subcommand);
  const bool has_hints = !hints_.global.empty() || !hints_.local.empty() || hints_.pad ||
                         !hints_.kernel.empty() || !hints_.options.empty();
  if (has_hints && std::ranges::none_of(files_, is_kernel_source)) {
    throw InputError(
        "--global, --local, --pad, --kernel and --options describe a .cl file, and there is none. "
        "A spec has keys of those names.");
  }
  if (emit_spec_ && (files_.size() != 1 || !(is_kernel_source(files_.front()) || as_t1(files_.front())))) {
    throw InputError("--emit-spec describes one kernel. Give exactly one .cl file or T1 file.");
  }
  if (files_.empty() && !hints_.assignments.empty())
    throw InputError("--set has nothing to set. Give a spec or a .cl file.");
}

void KernelFiles::change(const std::vector<std::string>& changes) {
  for (const auto& change : changes) {
    const auto sign = change.find('=');
    if (std::error_code ignored; sign == std::string::npos || std::filesystem::exists(change, ignored)) {
      files_ = {change};
      continue;
    }
    std::erase_if(hints_.assignments,
                  [&](const auto& old) { return old.starts_with(change.substr(0, sign + 1)); });
    hints_.assignments.push_back(change);
  }
}

const std::string& KernelFiles::text_of(const std::string& file) const {
  if (!texts_.contains(file)) texts_.emplace(file, read_text(file, max_spec_bytes));
  return texts_.at(file);
}

std::unique_ptr<T1Input> KernelFiles::as_t1(const std::string& file) const {
  if (is_kernel_source(file) || !T1Input::is_t1(text_of(file), file)) return nullptr;
  return std::make_unique<T1Input>(text_of(file), file, hints_.assignments);
}

std::vector<Workload> KernelFiles::load_one(const std::string& file, const std::string& device,
                                            Configurations configurations) const {
  if (is_kernel_source(file)) {
    const auto infer =
        configurations == Configurations::one_by_one ? infer_each_configuration : infer_workloads;
    return infer(Session(device), file, hints_);
  }
  const auto t1 = as_t1(file);
  return t1 ? t1->workloads() : parse_workloads(text_of(file), file, hints_.assignments, device);
}

std::vector<Workload> KernelFiles::load(const std::string& device, Configurations configurations) const {
  std::vector<Workload> workloads;
  for (const auto& file : files_)
    std::ranges::move(load_one(file, device, configurations), std::back_inserter(workloads));
  return workloads;
}

std::string KernelFiles::spec_to_print(const std::string& device) const {
  const auto t1 = as_t1(files_.front());
  return t1 ? t1->as_spec(T1Input::Use::to_edit) : spec_to_edit(Session(device), files_.front(), hints_);
}

std::vector<KernelFiles::NamedSpace> KernelFiles::spaces(const std::string& device) const {
  std::vector<NamedSpace> spaces;
  for (const auto& file : files_) {
    if (const auto t1 = as_t1(file)) {
      if (t1->is_opencl()) t1->as_spec(T1Input::Use::to_run);  // For its mistakes.
      spaces.push_back({t1->name(), t1->space()});
      continue;
    }
    for (const auto& workload : load_one(file, device, Configurations::as_a_space)) {
      spaces.push_back({trim(workload.spec_name() + ' ' + to_string(workload.sizes())), workload.space(),
                        !workload.fixes_local()});
    }
  }
  return spaces;
}

void KernelFiles::complete(TuneOptions& options, bool with_device) const {
  for (const auto& file : files_) {
    const auto t1 = as_t1(file);
    if (!t1) continue;
    if (files_.size() > 1)
      throw InputError(file + ": a T1 file brings its own budget, strategy and device. Tune it by itself.");
    t1->complete(options);
    if (with_device && options.device.empty() && std::getenv("CLGAUGE_DEVICE") == nullptr)
      options.device = t1->device();
  }
}

}  // namespace clgauge
