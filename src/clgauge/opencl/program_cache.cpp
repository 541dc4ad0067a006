#include "clgauge/opencl/program_cache.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/opencl/quirks.hpp"
#include "clgauge/os/activity.hpp"
#include "clgauge/os/compiler_output.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace {

/// `program` is null where the driver no longer knows it.
CompiledKernel inspect_kernel(const cl::Kernel& kernel, const cl::Program& program,
                              const cl::Device& device) {
  return checked([&] {
    return CompiledKernel{
        .handle = kernel,
        .signature = read_signature(kernel),
        .max_group_size = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device),
        .preferred_multiple = kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device),
        .required_group_size = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device),
        .local_memory_bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device),
        .may_be_non_uniform =
            program() != nullptr &&
            allows_non_uniform_groups(program.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(device))};
  });
}

}  // namespace

std::vector<std::string> kernel_names(const cl::Program& program) {
  return checked([&] {
    if (program.getInfo<CL_PROGRAM_NUM_KERNELS>() == 0) return std::vector<std::string>{};
    return split(trim(program.getInfo<CL_PROGRAM_KERNEL_NAMES>()), ";");
  });
}

bool allows_non_uniform_groups(const std::string& options) {
  const auto standard = options.rfind("-cl-std=");
  return standard != std::string::npos && !options.substr(standard).starts_with("-cl-std=CL1.") &&
         options.find("-cl-uniform-work-group-size") == std::string::npos;
}

cl::Program ProgramCache::program(const Compilation& compilation, const std::filesystem::path& file) {
  if (on_request) on_request(compilation, file);
  if (const auto found = programs_.find(compilation); found != programs_.end()) return found->second;
  const ActivityScope building(Activity::building);
  auto program = checked([&] { return cl::Program(context_, compilation.text); });
  auto options = compilation.options + " -cl-kernel-arg-info";
  // It puts the registers and the spills in the log.
  if (checked([&] { return device_.getInfo<CL_DEVICE_EXTENSIONS>(); }).find("cl_nv_compiler_options") !=
      std::string::npos)
    options += " -cl-nv-verbose";
  CompilerOutput output;
  const auto code = clBuildProgram(program(), 1, &device_(), options.c_str(), nullptr, nullptr);
  const auto with_options = compilation.options.empty() ? "" : " with " + compilation.options;
  const auto log = [&] {
    return with_real_places(
        trim(checked([&] { return program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_); })), compilation.text);
  };
  if (output.is_shown())
    output.show(fmt::format("The compiler, on {}{}:", file.string(), with_options), log());
  if (code != CL_SUCCESS) {
    throw BuildError(fmt::format("{}: does not build{} ({}). Mend what the compiler says:", file.string(),
                                 with_options, error_name(code)),
                     log());
  }
  return programs_[compilation] = std::move(program);
}

std::shared_ptr<const CompiledKernel> ProgramCache::kernel(const cl::Program& program,
                                                           const std::string& name,
                                                           const std::string& origin) {
  const std::pair key(program(), name);
  if (const auto found = kernels_.find(key); found != kernels_.end()) return found->second;
  const auto names = kernel_names(program);
  if (std::ranges::find(names, name) == names.end()) {
    throw InputError(fmt::format("{}: has no kernel '{}'. {}", origin, name, suggest(name, names)));
  }
  const auto handle = checked([&] { return cl::Kernel(program, name.c_str()); });
  return kernels_[key] = std::make_shared<const CompiledKernel>(inspect_kernel(handle, program, device_));
}

std::shared_ptr<const CompiledKernel> ProgramCache::adopt(const cl::Kernel& given) {
  const auto name = given.getInfo<CL_KERNEL_FUNCTION_NAME>();
  cl_program program = nullptr;
  given.getInfo(CL_KERNEL_PROGRAM, &program);
  const std::pair key(program, name);
  if (const auto found = kernels_.find(key); found != kernels_.end()) return found->second;
  // A new kernel leaves the caller's arguments alone, and its local ones out of the driver's count.
  // But the caller may have released the program, whose handle then serves only as a key.
  const cl::Kernel fresh(clCreateKernel(program, name.c_str(), nullptr));
  return kernels_[key] = std::make_shared<const CompiledKernel>(
             fresh() != nullptr ? inspect_kernel(fresh, cl::Program(program, true), device_)
                                : inspect_kernel(given, {}, device_));
}

void ProgramCache::clear() {
  kernels_.clear();
  programs_.clear();
}

}  // namespace clgauge
