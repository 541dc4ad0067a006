#include "clgauge/measure/spec_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/opencl/program_cache.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

/// Far past any device's local memory, and far from overflow.
constexpr std::size_t absurd_local_count = std::size_t{1} << 40U;

std::size_t local_size_of(const ArgumentPlan& plan) {
  const auto* const local = std::get_if<LocalPlan>(&plan.value);
  return local != nullptr ? std::min(local->count, absurd_local_count) * plan.type.size() : 0;
}

/// Everything but the memory object or the sampler.
Argument outline(const ArgumentPlan& plan) {
  Argument argument;
  argument.type = plan.type;
  if (const auto* const scalar = std::get_if<ScalarPlan>(&plan.value)) {
    argument.bytes = scalar->value;
    if (scalar->is_raw) argument.type.reset();
  } else if (const auto* const memory = std::get_if<MemoryPlan>(&plan.value)) {
    argument.kind = memory->image.empty() ? Argument::Kind::buffer : Argument::Kind::image;
  } else if (std::holds_alternative<LocalPlan>(plan.value)) {
    argument.kind = Argument::Kind::local_memory;
    argument.local_bytes = local_size_of(plan);
  } else if (std::holds_alternative<SamplerPlan>(plan.value)) {
    argument.kind = Argument::Kind::sampler;
  } else {
    argument.kind = Argument::Kind::buffer;
    if (std::holds_alternative<NullPlan>(plan.value)) argument.type.reset();
  }
  return argument;
}

cl::Sampler make_sampler(const Session& session, const SamplerPlan& plan) {
  constexpr std::array<cl_addressing_mode, 5> modes{CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                    CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                    CL_ADDRESS_MIRRORED_REPEAT};
  // CLHPP would use the call of OpenCL 2.0, which a 1.2 driver lacks.
  cl_int code = CL_SUCCESS;
  cl::Sampler sampler(clCreateSampler(session.context()(), plan.normalized ? CL_TRUE : CL_FALSE,
                                      modes.at(static_cast<std::size_t>(plan.addressing)),
                                      plan.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &code));
  if (code != CL_SUCCESS) throw OpenClError(code, "clCreateSampler");
  return sampler;
}

void check_alias(const ArgumentPlan& alias, const std::vector<ArgumentPlan>& plans,
                 const DeviceInfo& device) {
  const auto& [index, offset] = std::get<AliasPlan>(alias.value);
  const auto& owner = plans[index];
  const auto size = std::get<MemoryPlan>(owner.value).count * owner.type.size();
  const auto alignment = std::max<std::size_t>(device.buffer_alignment_bytes, 1);
  if (offset < size && offset % alignment == 0) return;
  throw InputError(
      fmt::format("{}: no buffer can start {} bytes into {}. On this device, give a multiple of {} below {}.",
                  alias.place, offset, owner.name, alignment, size));
}

}  // namespace

void check_spec_arguments(const Kernel& kernel, const std::vector<ArgumentPlan>& plans,
                          const std::string& spec_name) {
  const auto& signature = compiled(kernel).signature;
  const auto& device = kernel.session().info();
  check_argument_count(signature, plans.size(), spec_name + ": args");
  for (std::size_t i = 0; i < plans.size(); ++i) {
    check_argument(signature, i, outline(plans[i]), plans[i].place);
    if (std::holds_alternative<MemoryPlan>(plans[i].value)) require_room(device, plans[i]);
    if (std::holds_alternative<AliasPlan>(plans[i].value)) check_alias(plans[i], plans, device);
  }
  if (device_bytes(plans) > device.global_memory_bytes) {
    throw InputError(
        fmt::format("{}: args: the buffers need {}, with a copy of each inout one, and the device has {}. "
                    "Use smaller sizes.",
                    spec_name, format_bytes(device_bytes(plans)), format_bytes(device.global_memory_bytes)));
  }
}

std::vector<Argument> make_arguments(const Session& session, const std::vector<ArgumentPlan>& plans,
                                     const Memories& memories) {
  std::vector<Argument> arguments;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    auto& argument = arguments.emplace_back(outline(plans[i]));
    if (memories[i]) argument.memory = memories[i]->handle();
    if (const auto* const alias = std::get_if<AliasPlan>(&plans[i].value))
      argument.memory = memories[alias->owner]->tail(alias->offset_bytes);
    if (const auto* const sampler = std::get_if<SamplerPlan>(&plans[i].value)) {
      argument.sampler = make_sampler(session, *sampler);
    }
  }
  return arguments;
}

std::size_t local_bytes(const std::vector<ArgumentPlan>& plans) {
  std::size_t total = 0;
  for (const auto& plan : plans) total += local_size_of(plan);
  return total;
}

std::size_t device_bytes(const std::vector<ArgumentPlan>& plans) {
  std::size_t total = 0;
  for (const auto& plan : plans) {
    if (const auto* const memory = std::get_if<MemoryPlan>(&plan.value)) {
      total += memory->count * plan.type.size() * (memory->access == Access::inout ? 2 : 1);
    }
  }
  return total;
}

}  // namespace clgauge
