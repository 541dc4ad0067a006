#include "clgauge/trace/layer/arguments.hpp"

#include <algorithm>
#include <tuple>

#include "clgauge/core/error.hpp"
#include "clgauge/device/image_formats.hpp"
#include "clgauge/trace/layer/parameters.hpp"

namespace clgauge::layer {
namespace {

using Kind = ArgumentRecord::Kind;

void describe_sampler(cl_sampler sampler, ArgumentRecord& record) {
  const auto fact = [&](cl_sampler_info name) {
    return ask<cl_uint>(driver.clGetSamplerInfo, sampler, name);
  };
  record.kind = Kind::sampler;
  record.normalized = fact(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE;
  record.linear = fact(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR;
  record.addressing = fact(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE;
}

void describe_image(cl_mem_object_type type, CapturedArgument& argument) {
  const std::map<cl_mem_object_type, std::vector<cl_image_info>> sides_by_type{
      {CL_MEM_OBJECT_IMAGE1D, {CL_IMAGE_WIDTH}},
      {CL_MEM_OBJECT_IMAGE2D, {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT}},
      {CL_MEM_OBJECT_IMAGE3D, {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH}},
      {CL_MEM_OBJECT_IMAGE1D_ARRAY, {CL_IMAGE_WIDTH, CL_IMAGE_ARRAY_SIZE}},
      {CL_MEM_OBJECT_IMAGE2D_ARRAY, {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_ARRAY_SIZE}}};
  if (!sides_by_type.contains(type)) throw Error("'" + argument.name + "' is a pipe or an image1d_buffer_t");
  const auto format = ask<cl_image_format>(driver.clGetImageInfo, argument.memory, CL_IMAGE_FORMAT);
  const auto* const order =
      std::ranges::find(channel_orders, format.image_channel_order, &ChannelOrder::code);
  const auto* const channel =
      std::ranges::find(channel_types, format.image_channel_data_type, &ChannelType::code);
  if (order == channel_orders.end() || channel == channel_types.end() ||
      ImageFormat{*order, *channel}.pixel().lanes == 3)
    throw Error("'" + argument.name + "' is an image with a vendor's format, or with three separate lanes");
  std::vector<std::size_t> sides;
  for (const auto side : sides_by_type.at(type))
    sides.push_back(ask<size_t>(driver.clGetImageInfo, argument.memory, side));
  auto& record = argument.record;
  record.kind = Kind::image;
  record.type = ImageFormat{*order, *channel}.pixel();
  record.image = Extent::from(sides);
  record.is_array = sides_by_type.at(type).back() == CL_IMAGE_ARRAY_SIZE;
  record.channel_order = static_cast<std::size_t>(order - channel_orders.begin());
  record.channel_type = static_cast<std::size_t>(channel - channel_types.begin());
  record.bytes = record.image.total() * record.type.size();
  argument.parts = {{argument.memory, 0, record.bytes}};
}

void describe_memory(cl_mem memory, CapturedArgument& argument) {
  argument.record.kind = memory == nullptr ? Kind::null : Kind::buffer;
  argument.memory = memory;
  if (memory == nullptr) return;
  const auto type = ask<cl_mem_object_type>(driver.clGetMemObjectInfo, memory, CL_MEM_TYPE);
  if (type != CL_MEM_OBJECT_BUFFER) return describe_image(type, argument);
  argument.record.bytes = ask<size_t>(driver.clGetMemObjectInfo, memory, CL_MEM_SIZE);
  argument.parts = {{memory, 0, argument.record.bytes}};
  if (auto* const parent = ask<cl_mem>(driver.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    argument.memory = parent;
    argument.origin = ask<size_t>(driver.clGetMemObjectInfo, memory, CL_MEM_OFFSET);
  }
}

CapturedArgument describe_argument(const Parameter& parameter, const GivenArgument& given) {
  if (given.is_svm) throw Error("'" + parameter.name + "' is an SVM pointer");
  if (parameter.type == "queue_t") throw Error("'" + parameter.name + "' is a device queue");
  CapturedArgument argument{.record = {.bytes = given.size}, .name = parameter.name};
  if (parameter.element) {
    argument.record.has_type = true;
    argument.record.type = *parameter.element;
  }
  const bool is_image =
      parameter.type.starts_with("image") && parameter.type.ends_with("_t") && !parameter.element;
  if (parameter.type == "sampler_t") {
    describe_sampler(given.as_handle<cl_sampler>(), argument.record);
  } else if (parameter.space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    argument.record.kind = Kind::local_memory;
  } else if (parameter.space != CL_KERNEL_ARG_ADDRESS_PRIVATE || is_image) {
    describe_memory(given.as_handle<cl_mem>(), argument);
  } else {
    argument.value = given.bytes;
  }
  return argument;
}

void join_overlapping(std::vector<CapturedArgument>& arguments) {
  std::vector<CapturedArgument*> by_place;
  for (auto& argument : arguments) {
    if (argument.memory != nullptr) by_place.push_back(&argument);
  }
  std::ranges::stable_sort(by_place, {}, [](const auto* one) {
    return std::pair(reinterpret_cast<std::uintptr_t>(one->memory), one->origin);
  });
  CapturedArgument* owner = nullptr;
  for (auto* const next : by_place) {
    if (owner == nullptr || owner->memory != next->memory ||
        next->origin >= owner->origin + owner->record.bytes) {
      owner = next;
    } else if (next->record.kind == Kind::buffer) {
      next->record.kind = Kind::alias;
      next->record.owner = static_cast<std::size_t>(owner - arguments.data());
      next->record.offset = next->origin - owner->origin;
      const auto covered = std::min(owner->record.bytes - next->record.offset, next->record.bytes);
      owner->parts.push_back({next->parts.front().memory, covered, next->record.bytes - covered});
      owner->record.bytes += owner->parts.back().bytes;
    } else {
      throw Error("'" + owner->name + "' and '" + next->name + "' are one image");
    }
  }
}

}  // namespace

std::vector<CapturedArgument> describe_arguments(const KernelObject& kernel, const Queue& queue) {
  if (!kernel.program->obstacle.empty()) throw Error(kernel.program->obstacle);
  if (kernel.reaches_svm) throw Error("it follows SVM pointers");
  const auto parameters = read_parameters(kernel, queue);
  std::vector<CapturedArgument> arguments;
  for (const auto& parameter : *parameters) {
    const auto given = kernel.arguments.find(static_cast<cl_uint>(arguments.size()));
    if (given == kernel.arguments.end()) throw Error("'" + parameter.name + "' was set through an extension");
    arguments.push_back(describe_argument(parameter, given->second));
  }
  join_overlapping(arguments);
  return arguments;
}

}  // namespace clgauge::layer
