#include "clgauge/trace/layer/parameters.hpp"

#include "clgauge/core/error.hpp"
#include "clgauge/source/declarations.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge::layer {
namespace {

void resolve_types(std::vector<Parameter>& parameters, const Compilation& compilation) {
  std::optional<Declarations> declarations;
  for (auto& [name, type, space, element] : parameters) {
    element = parse_element_type(type);
    if (element) continue;
    if (!declarations) declarations.emplace(compilation);
    const auto declared = declarations->type_named(type);
    if (!declared || declared->is_struct()) continue;
    element = declared->element();
    // Tuning may change a typedef's lanes, while the buffer stays as it is.
    const bool is_buffer = space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    if (is_buffer && element->lanes != 3) element->lanes = 1;
  }
}

}  // namespace

std::shared_ptr<const std::vector<Parameter>> read_parameters(const KernelObject& kernel,
                                                              const Queue& queue) {
  auto& known = per_process<Registry<Key, const std::vector<Parameter>>>();
  if (auto parameters = known.find(kernel.key)) return parameters;

  const char* text = kernel.program->compilation.text.c_str();
  const auto options = kernel.program->compilation.options + " -cl-kernel-arg-info";
  const std::unique_ptr<_cl_program, cl_int (*)(cl_program)> program(
      driver.clCreateProgramWithSource(queue.context(), 1, &text, nullptr, nullptr), driver.clReleaseProgram);
  const bool is_built = program && driver.clBuildProgram(program.get(), 1, &queue.device, options.c_str(),
                                                         nullptr, nullptr) == CL_SUCCESS;
  const std::unique_ptr<_cl_kernel, cl_int (*)(cl_kernel)> copy(
      is_built ? driver.clCreateKernel(program.get(), kernel.name.c_str(), nullptr) : nullptr,
      driver.clReleaseKernel);
  if (!copy) throw Error("its source does not build as one file");

  std::vector<Parameter> parameters(ask<cl_uint>(driver.clGetKernelInfo, copy.get(), CL_KERNEL_NUM_ARGS));
  for (cl_uint i = 0; i < parameters.size(); ++i) {
    const auto type = ask_text(driver.clGetKernelArgInfo, copy.get(), i, CL_KERNEL_ARG_TYPE_NAME);
    if (type.empty()) throw Error("the driver does not describe its arguments");
    parameters[i] = {trim(ask_text(driver.clGetKernelArgInfo, copy.get(), i, CL_KERNEL_ARG_NAME)),
                     trim(type.substr(0, type.find('*'))),
                     ask<cl_uint>(driver.clGetKernelArgInfo, copy.get(), i, CL_KERNEL_ARG_ADDRESS_QUALIFIER)};
    if (parameters[i].name.empty()) parameters[i].name = "argument" + std::to_string(i);
  }
  resolve_types(parameters, kernel.program->compilation);
  return known.put(kernel.key, std::make_shared<const std::vector<Parameter>>(std::move(parameters)));
}

}  // namespace clgauge::layer
