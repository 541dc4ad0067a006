#include "clgauge/trace/layer/likeness.hpp"

#include <algorithm>

namespace clgauge::layer {
namespace {

Key likeness_of_sampler(cl_sampler sampler) {
  auto key = key_of("sampler");
  for (const cl_sampler_info fact :
       {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_FILTER_MODE, CL_SAMPLER_ADDRESSING_MODE})
    key = key_with(key, ask<cl_uint>(driver.clGetSamplerInfo, sampler, fact));
  return key;
}

Key likeness_of_memory(cl_mem memory) {
  if (ask<cl_mem_object_type>(driver.clGetMemObjectInfo, memory, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER) {
    // Sub-buffers in other places may overlap in other ways.
    return key_with(ask<size_t>(driver.clGetMemObjectInfo, memory, CL_MEM_SIZE),
                    ask<size_t>(driver.clGetMemObjectInfo, memory, CL_MEM_OFFSET));
  }
  auto key = key_with(0, ask<cl_image_format>(driver.clGetImageInfo, memory, CL_IMAGE_FORMAT));
  for (const cl_image_info side : {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE})
    key = key_with(key, ask<size_t>(driver.clGetImageInfo, memory, side));
  return key;
}

}  // namespace

Key likeness_of(const KernelObject& kernel, cl_uint index, ArgumentRule::Kind kind) {
  const auto found = kernel.arguments.find(index);
  if (found == kernel.arguments.end() || found->second.is_svm) return key_of("unknown");
  const auto& given = found->second;
  if (kind == ArgumentRule::Kind::sampler) return likeness_of_sampler(given.as_handle<cl_sampler>());
  if (kind != ArgumentRule::Kind::memory) return key_with(key_of(given.bytes), given.size);
  auto* const memory = given.as_handle<cl_mem>();
  if (memory == nullptr) return key_of("null");
  const auto first_use = std::ranges::find_if(
      kernel.arguments, [&](const auto& other) { return other.second.bytes == given.bytes; });
  return key_with(likeness_of_memory(memory), first_use->first);
}

}  // namespace clgauge::layer
