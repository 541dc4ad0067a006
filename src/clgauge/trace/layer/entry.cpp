// The functions that a loader calls, and the only ones that the layer exports.

#include <dlfcn.h>

#include <algorithm>

#include "clgauge/os/files.hpp"
#include "clgauge/trace/layer/driver.hpp"
#include "clgauge/trace/layer/process.hpp"

namespace clgauge::layer {
namespace {

/// A program may close its loader, and the layer still calls into it at exit or for the next one.
void keep_loaded(const void* address_in_library) {
  if (Dl_info library{}; ::dladdr(address_in_library, &library) != 0)
    ::dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/// ocl-icd cuts OPENCL_LAYERS at its first colon, in place. Behind a layer of the user's, ours would then be
/// lost to child processes and to a second loader.
void restore_layer_list() {
  const char* const left = std::getenv("OPENCL_LAYERS");
  const auto whole = read_file(layer_options().shared_folder / layer_list_file, 1U << 20U);
  if (left != nullptr && whole.starts_with(left + std::string(":")))
    ::setenv("OPENCL_LAYERS", whole.c_str(), 1);
}

cl_icd_dispatch hooked_table(const cl_icd_dispatch& beneath, std::size_t entries) {
  std::memcpy(&driver, &beneath, entries * sizeof(void*));
  auto table = driver;
  for (const auto hook :
       {hook_queues, hook_events, hook_programs, hook_kernels, hook_launches, hook_transfers})
    hook(table);
  if (layer_options().needs_arguments()) hook_waiting(table);
  if (layer_options().rebuilds) hook_contexts(table);
  announce_start();
  return table;
}

cl_int start_layer(const void* loader_code, cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) try {
  static std::atomic<bool> is_in_place{false};
  if (layer_options().shared_folder.empty()) return CL_INVALID_OPERATION;
  restore_layer_list();
  // With the preloaded library in front of a loader that has layers, each call would be seen twice.
  if (is_in_place.exchange(true) && layer_options().preloads) return CL_INVALID_OPERATION;

  keep_loaded(loader_code);
  // A second loader, as a Python package may bring, shares the first's table: any loader passes a call on to
  // the driver that made its handle.
  static const auto entries = std::min<cl_uint>(num_entries, sizeof driver / sizeof(void*));
  static const auto table = hooked_table(*target_dispatch, entries);
  *layer_dispatch_ret = &table;
  *num_entries_ret = std::min(entries, num_entries);
  return CL_SUCCESS;
} catch (const std::exception&) {
  return CL_INVALID_OPERATION;
}

}  // namespace
}  // namespace clgauge::layer

extern "C" cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                                 size_t* param_value_size_ret) {
  const auto give = [&](const auto& value) {
    return clgauge::layer::answer(&value, sizeof value, param_value_size, param_value, param_value_size_ret);
  };
  if (param_name == CL_LAYER_NAME) return give("clgauge trace");
  return param_name == CL_LAYER_API_VERSION ? give(cl_layer_api_version{CL_LAYER_API_VERSION_100})
                                            : CL_INVALID_VALUE;
}

// cl_loader_layers 1.0.0.
extern "C" cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                              cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  return clgauge::layer::start_layer(__builtin_return_address(0), num_entries, target_dispatch,
                                     num_entries_ret, layer_dispatch_ret);
}

// cl_loader_layers 1.0.1, which defines no property yet. Its loaders reject a layer without these two.
extern "C" cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                            cl_uint* num_entries_ret,
                                            const cl_icd_dispatch** layer_dispatch_ret,
                                            const cl_properties* properties) {
  if (properties != nullptr && properties[0] != 0) return CL_INVALID_PROPERTY;
  return clgauge::layer::start_layer(__builtin_return_address(0), num_entries, target_dispatch,
                                     num_entries_ret, layer_dispatch_ret);
}

// The loader is kept in memory, so this comes only at exit. By then the layer's exit handler has read the
// last events, and the driver may have shut down.
extern "C" cl_int clDeinitLayer() { return CL_SUCCESS; }
