#include "clgauge/measure/spec_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

/// Far past any device's local memory, and far from overflow.
constexpr std::size_t absurd_local_count = std::size_t{1} << 32U;

std::size_t local_size_of(const ArgumentPlan& plan) {
  const auto* const local = std::get_if<LocalPlan>(&plan.value);
  return local != nullptr ? std::min(local->count, absurd_local_count) * plan.type.size() : 0;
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

const ArgumentPlan& plan_of(const LaunchArgument& argument, const std::vector<ArgumentPlan>& shared) {
  const auto* const named = std::get_if<SharedArgument>(&argument);
  return named != nullptr ? shared[named->position] : std::get<ArgumentPlan>(argument);
}

Argument outline_of(const ArgumentPlan& plan) {
  Argument argument;
  if (!plan.type.is_struct()) argument.type = plan.type.element();
  if (const auto* const scalar = std::get_if<ScalarPlan>(&plan.value)) {
    argument.bytes = scalar->value;
    if (scalar->is_raw) argument.type.reset();
  } else if (const auto* const memory = std::get_if<MemoryPlan>(&plan.value)) {
    argument.kind = memory->image ? Argument::Kind::image : Argument::Kind::buffer;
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

void require_room(const DeviceInfo& device, const std::vector<ArgumentPlan>& shared,
                  const std::string& spec_name) {
  for (const auto& plan : shared) {
    if (std::holds_alternative<MemoryPlan>(plan.value)) require_room(device, plan);
  }
  if (device_bytes(shared) <= device.global_memory_bytes) return;
  throw InputError(
      fmt::format("{}: args: the buffers need {}, with a copy of each inout one, and the device has {}. "
                  "Use smaller sizes.",
                  spec_name, format_bytes(device_bytes(shared)), format_bytes(device.global_memory_bytes)));
}

void check_aliases(const std::vector<LaunchArgument>& arguments, const std::vector<ArgumentPlan>& shared,
                   const DeviceInfo& device) {
  for (const auto& argument : arguments) {
    const auto& plan = plan_of(argument, shared);
    if (std::holds_alternative<AliasPlan>(plan.value)) check_alias(plan, shared, device);
  }
}

std::vector<Argument> make_arguments(const Session& session, const std::vector<LaunchArgument>& arguments,
                                     const Memories& memories) {
  std::vector<Argument> made;
  for (const auto& given : arguments) {
    if (const auto* const shared = std::get_if<SharedArgument>(&given)) {
      const auto& memory = *memories[shared->position];
      made.emplace_back(outline_of(memory.argument())).memory = memory.handle();
      continue;
    }
    const auto& plan = std::get<ArgumentPlan>(given);
    auto& argument = made.emplace_back(outline_of(plan));
    if (const auto* const alias = std::get_if<AliasPlan>(&plan.value))
      argument.memory = memories[alias->owner]->tail(alias->offset_bytes);
    if (const auto* const sampler = std::get_if<SamplerPlan>(&plan.value))
      argument.sampler = make_sampler(session, *sampler);
  }
  return made;
}

std::size_t local_bytes(const std::vector<LaunchArgument>& arguments) {
  std::size_t total = 0;
  for (const auto& argument : arguments) {
    if (const auto* const own = std::get_if<ArgumentPlan>(&argument)) total += local_size_of(*own);
  }
  return total;
}

std::size_t float_bytes_of(const std::vector<ArgumentPlan>& arguments) {
  std::size_t widest = 0;
  for (const auto& argument : arguments) {
    for (const auto& field : argument.type.fields()) {
      if (is_floating(field.type.scalar)) widest = std::max(widest, size_of(field.type.scalar));
    }
  }
  return widest == 0 ? sizeof(float) : widest;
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
