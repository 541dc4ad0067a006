#include "clgauge/opencl/resources.hpp"

#include <charconv>

namespace clgauge {
namespace {

constexpr cl_kernel_work_group_info intel_spill_memory_size = 0x4109;

std::optional<std::size_t> number_before(std::string_view text, std::string_view words) {
  const auto end = text.find(words);
  if (end == std::string_view::npos || end == 0) return std::nullopt;
  const auto start = text.find_last_not_of("0123456789", end - 1) + 1;
  std::size_t number = 0;
  if (std::from_chars(text.data() + start, text.data() + end, number).ec != std::errc()) return std::nullopt;
  return number;
}

}  // namespace

void read_nvidia_build_log(std::string_view log, const std::string& kernel, KernelResources& resources) {
  const auto start = log.find("entry function '" + kernel + '\'');
  if (start == std::string_view::npos) return;
  const auto own = log.substr(start, log.find("entry function '", start + 1) - start);
  resources.registers = number_before(own, " registers");
  resources.spill_bytes = number_before(own, " bytes spill stores");
}

KernelResources resources_of(const Kernel& kernel) {
  const auto& session = kernel.session();
  KernelResources resources{.local_bytes = kernel.limits().local_bytes_per_group};
  const auto number = [&](cl_kernel_work_group_info name) -> std::optional<std::size_t> {
    cl_ulong value = 0;
    const auto code =
        clGetKernelWorkGroupInfo(kernel.handle()(), session.device()(), name, sizeof value, &value, nullptr);
    return code == CL_SUCCESS ? std::optional(value) : std::nullopt;
  };
  resources.private_bytes = number(CL_KERNEL_PRIVATE_MEM_SIZE).value_or(0);
  if (session.info().has_extension("cl_intel_required_subgroup_size"))
    resources.spill_bytes = number(intel_spill_memory_size);
  if (session.info().has_extension("cl_nv_compiler_options")) {
    const auto log = checked([&] {
      return kernel.handle().getInfo<CL_KERNEL_PROGRAM>().getBuildInfo<CL_PROGRAM_BUILD_LOG>(
          session.device());
    });
    read_nvidia_build_log(log, kernel.name(), resources);
  }
  return resources;
}

}  // namespace clgauge
