// Turns on profiling in the program's queues, and hides that from it.

#include "clgauge/trace/layer/queues.hpp"

#include <algorithm>

#include "clgauge/device/device_query.hpp"
#include "clgauge/trace/layer/events.hpp"
#include "clgauge/trace/wire/identity_text.hpp"

namespace clgauge::layer {
namespace {

using Properties = std::vector<cl_queue_properties>;
constexpr cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;

struct Queues : Registry<cl_command_queue, Queue> {
  std::atomic<std::uint64_t> count{0};
};

/// Tells twin devices apart, in the same way in every process.
Key key_of_device(const DeviceInfo& device) {
  const auto place = device.pci_address.empty() ? device.platform + std::to_string(device.index_in_platform)
                                                : device.pci_address;
  return key_of(place, key_of(identity_of(device).full_name()));
}

bool is_cpu(cl_device_id device) {
  return ask<cl_device_type>(driver.clGetDeviceInfo, device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU;
}

Timing timing_on(cl_device_id device) {
  return is_cpu(device) ? layer_options().timing.on_cpus : layer_options().timing.elsewhere;
}

std::shared_ptr<Queue> register_queue(cl_command_queue handle, std::optional<Properties> own_properties) {
  auto* const device = ask<cl_device_id>(driver.clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE);
  if (device == nullptr) return nullptr;
  const auto facts = query_identifying_facts(
      {driver.clGetDeviceInfo, driver.clGetPlatformInfo, driver.clGetDeviceIDs}, device);
  const auto bits =
      ask<cl_command_queue_properties>(driver.clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
  auto queue = std::make_shared<Queue>();
  queue->handle = handle;
  queue->number = ++per_process<Queues>().count;
  queue->device = device;
  queue->device_key = key_of_device(facts);
  queue->identity = identity_of(facts);
  queue->may_wait_before_finish = !is_cpu(device) && !finishes_early(facts);
  queue->timing = (bits & profiling) != 0 ? timing_on(device) : Timing::none;
  queue->is_out_of_order = (bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  queue->own_properties = std::move(own_properties);
  const bool shares_memory = ask<cl_bool>(driver.clGetDeviceInfo, device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  send(DeviceRecord{queue->device_key, shares_memory, timing_on(device) != Timing::none},
       identity_as_text(queue->identity));
  return per_process<Queues>().put(handle, std::move(queue));
}

/// `create(true)` adds profiling. A driver that refuses it gets the program's own request.
cl_command_queue create_profiled(cl_device_id device, bool may_add, Properties own_properties,
                                 const auto& create) {
  auto* const profiled = may_add && timing_on(device) != Timing::none ? create(true) : nullptr;
  auto* const handle = profiled != nullptr ? profiled : create(false);
  if (handle == nullptr) return nullptr;
  const auto queue =
      register_queue(handle, profiled != nullptr ? std::optional(std::move(own_properties)) : std::nullopt);
  if (queue && layer_options().needs_arguments()) {
    driver.clRetainContext(queue->context());
    driver.clRetainDevice(queue->device);
    queue->references = 1;
  }
  return handle;
}

cl_int retain_queue(cl_command_queue handle) {
  if (const auto queue = per_process<Queues>().find(handle); queue && queue->references > 0)
    ++queue->references;
  return driver.clRetainCommandQueue(handle);
}

cl_int release_queue(cl_command_queue handle) {
  collect_finished();
  const auto queue = per_process<Queues>().find(handle);
  const bool is_last = queue && queue->references > 0 && queue->references.fetch_sub(1) == 1;
  auto* const context = is_last ? queue->context() : nullptr;
  const auto code = driver.clReleaseCommandQueue(handle);
  if (is_last) {
    driver.clReleaseDevice(queue->device);
    driver.clReleaseContext(context);
  }
  return code;
}

cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties bits,
                              cl_int* error) {
  return create_profiled(device, (bits & profiling) == 0, {}, [&](bool add) {
    return driver.clCreateCommandQueue(context, device, add ? bits | profiling : bits, error);
  });
}

cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                              const cl_queue_properties* list, cl_int* error) {
  Properties own;
  Properties changed{CL_QUEUE_PROPERTIES, 0};
  for (const auto* pair = list; pair != nullptr && *pair != 0; pair += 2) {
    own.insert(own.end(), pair, pair + 2);
    if (*pair == CL_QUEUE_PROPERTIES) {
      changed[1] = pair[1];
    } else {
      changed.insert(changed.end(), pair, pair + 2);
    }
  }
  if (list != nullptr) own.push_back(0);
  const bool may_add = (changed[1] & (profiling | CL_QUEUE_ON_DEVICE)) == 0;
  changed[1] |= profiling;
  changed.push_back(0);
  return create_profiled(device, may_add, own, [&](bool add) {
    return driver.clCreateCommandQueueWithProperties(context, device, add ? changed.data() : list, error);
  });
}

cl_int queue_info(cl_command_queue handle, cl_command_queue_info name, size_t room, void* into,
                  size_t* size) {
  const auto queue = per_process<Queues>().find(handle);
  const bool is_disguised = queue && queue->own_properties;
  if (is_disguised && name == CL_QUEUE_PROPERTIES_ARRAY &&
      driver.clGetCommandQueueInfo(handle, name, 0, nullptr, size) == CL_SUCCESS) {
    const auto& own = *queue->own_properties;
    return answer(own.data(), own.size() * sizeof(cl_queue_properties), room, into, size);
  }
  const auto code = driver.clGetCommandQueueInfo(handle, name, room, into, size);
  if (is_disguised && name == CL_QUEUE_PROPERTIES && code == CL_SUCCESS && into != nullptr)
    *static_cast<cl_command_queue_properties*>(into) &= ~profiling;
  return code;
}

cl_int profiling_info(cl_event event, cl_profiling_info name, size_t room, void* into, size_t* size) {
  const auto queue =
      per_process<Queues>().find(ask<cl_command_queue>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
  if (queue && queue->own_properties) return CL_PROFILING_INFO_NOT_AVAILABLE;
  return driver.clGetEventProfilingInfo(event, name, room, into, size);
}

}  // namespace

// A queue that an extension made is first met here.
std::shared_ptr<Queue> find_queue(cl_command_queue handle) {
  const auto queue = per_process<Queues>().find(handle);
  return queue ? queue : register_queue(handle, std::nullopt);
}

void hook_queues(cl_icd_dispatch& table) {
  table.clCreateCommandQueue = create_queue;
  table.clCreateCommandQueueWithProperties = create_queue_with_properties;
  table.clRetainCommandQueue = retain_queue;
  table.clReleaseCommandQueue = release_queue;
  table.clGetCommandQueueInfo = queue_info;
  table.clGetEventProfilingInfo = profiling_info;
}

}  // namespace clgauge::layer
