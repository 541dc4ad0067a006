// The two functions that a loader calls, and the only ones that the layer exports.

#include <algorithm>
#include <cerrno>

#include "clgauge/layer/driver.hpp"
#include "clgauge/layer/process.hpp"

extern "C" cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                                 size_t* param_value_size_ret) {
  const auto give = [&](const auto& value) {
    return clgauge::layer::answer(&value, sizeof value, param_value_size, param_value, param_value_size_ret);
  };
  if (param_name == CL_LAYER_NAME) return give("clgauge trace");
  return param_name == CL_LAYER_API_VERSION ? give(cl_layer_api_version{CL_LAYER_API_VERSION_100})
                                            : CL_INVALID_VALUE;
}

extern "C" cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                              cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) try {
  using namespace clgauge::layer;
  static cl_icd_dispatch table{};
  static std::atomic<bool> is_in_place{false};
  // A process can hold two loaders, or a loader and the preloaded library. Only the first gets the layer.
  if (orders().spool.empty() || is_in_place.exchange(true)) return CL_INVALID_OPERATION;

  const auto entries = std::min<std::size_t>(num_entries, sizeof table / sizeof(void*));
  std::memcpy(&driver, target_dispatch, entries * sizeof(void*));
  table = driver;
  for (const auto hook :
       {hook_queues, hook_events, hook_programs, hook_kernels, hook_launches, hook_transfers})
    hook(table);
  if (orders().captures()) hook_waiting(table);
  send(ProcessRecord{}, program_invocation_short_name);
  *layer_dispatch_ret = &table;
  *num_entries_ret = static_cast<cl_uint>(entries);
  return CL_SUCCESS;
} catch (const std::exception&) {
  return CL_INVALID_OPERATION;
}
