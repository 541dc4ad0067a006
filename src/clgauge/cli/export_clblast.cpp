#include "clgauge/cli/export_clblast.hpp"

#include <fmt/format.h>

#include <set>

#include "clgauge/core/error.hpp"
#include "clgauge/device/device_identity.hpp"
#include "clgauge/formats/safe_output.hpp"
#include "clgauge/formats/tuners/clblast_results.hpp"
#include "clgauge/opencl/device.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/os/terminal.hpp"
#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

constexpr const char* nvidia_queries = "cl_nv_device_attribute_query";

ClblastPlatform platform_facts_of(const DeviceInfo& tuned_on) {
  for (const auto& platform : list_platforms()) {
    for (const auto& [handle, info] : platform.devices) {
      if (!compare_devices(identity_of(tuned_on), identity_of(info)).is_same_board()) continue;
      ClblastPlatform facts{platform.handle.getInfo<CL_PLATFORM_VENDOR>(), platform.version};
      if (info.has_extension(nvidia_queries)) {
        facts.compute_capability =
            fmt::format("SM{}.{}", handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>(),
                        handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
      }
      return facts;
    }
  }
  print_notice(printable(fmt::format(
      "warning: this machine has no {}, so its platform{} are left empty. Export on the machine that tuned.",
      tuned_on.name,
      tuned_on.has_extension(nvidia_queries) ? " and its architecture" : "'s vendor and version")));
  return {};
}

}  // namespace

void export_for_clblast(const std::string& file, std::vector<Tuning> tunings, const std::string& out) {
  std::erase_if(tunings, std::not_fn(is_clblast_tuning));
  if (tunings.empty()) {
    throw InputError(file +
                     ": has no winner for one of CLBlast's GEMM or GEMV kernels. Tune a program that calls "
                     "CLBlast: clgauge tune --out tuned.json -- PROGRAM");
  }
  const auto text_of = [](const Tuning& one) {
    if (one.in_program && !one.in_program->objection.empty())
      print_notice(printable(fmt::format("warning: the tuning of {} was not kept for the program: {}.",
                                         one.kernel, one.in_program->objection)));
    return tuning_as_clblast(one, platform_facts_of(one.device));
  };
  if (std::error_code ignored; std::filesystem::is_directory(out, ignored)) {
    std::set<std::filesystem::path> written;
    for (const auto& tuning : tunings) {
      const auto [path, is_new] = written.insert(std::filesystem::path(out) / clblast_file_name(tuning));
      if (!is_new) continue;
      require_safe_output(*path, {file});
      write_file(*path, text_of(tuning));
      print_notice(printable(path->string()));
    }
    return;
  }
  if (tunings.size() > 1) {
    print_notice(printable(fmt::format(
        "warning: {}: this is {}, the first of {}. Choose another with --tuning, or give --out a folder.",
        file, tunings.front().kernel, format_count(tunings.size(), "tuning"))));
  }
  out.empty() ? print_result(text_of(tunings.front())) : write_file(out, text_of(tunings.front()));
}

}  // namespace clgauge
