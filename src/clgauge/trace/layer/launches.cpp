#include <algorithm>

#include "clgauge/trace/layer/events.hpp"
#include "clgauge/trace/layer/launch_sites.hpp"
#include "clgauge/trace/layer/snapshot.hpp"

namespace clgauge::layer {
namespace {

/// `enqueue` takes a local size and the place for the event.
cl_int launch_kernel(const std::shared_ptr<Queue>& queue, const KernelObject& kernel, const Shape& shape,
                     std::span<const cl_event> wait_list, cl_event* event, const auto& enqueue) {
  auto& site = find_launch_site(kernel, *queue, shape);
  const auto submit = [&](Key key, const Extent& local) {
    Submission submission(queue, event, key == site.key ? &site.own_sampling : &site.tuned_sampling);
    const cl_int code = enqueue(local.empty() ? nullptr : local.begin(), submission.event());
    if (code == CL_SUCCESS) submission.accepted(key);
    return code;
  };

  if (site.awaits_capture && site.launches_to_skip-- <= 0 && site.awaits_capture.exchange(false)) {
    Snapshot snapshot(site.launch, kernel, *queue);
    snapshot.save_before(wait_list);
    const auto code = submit(site.key, shape.local);
    snapshot.save_after(code == CL_SUCCESS);
    site.launches_to_skip = 0;
    site.awaits_capture = snapshot.is_worth_another_try();
    return code;
  }

  if (!site.uses_tuned) return submit(site.key, shape.local);
  const auto refusal = submit(site.tuned_key(), site.tuned_local);
  if (refusal == CL_SUCCESS) return refusal;
  const auto code = submit(site.key, shape.local);
  // If the program's own size fails too, the size was not the cause.
  if (code == CL_SUCCESS && site.uses_tuned.exchange(false))
    send(NoteRecord{site.launch, NoteRecord::Topic::refused}, std::to_string(refusal));
  return code;
}

cl_int enqueue_range(cl_command_queue queue_handle, cl_kernel kernel_handle, cl_uint dimensions,
                     const size_t* offset, const size_t* global, const size_t* local, cl_uint waits,
                     const cl_event* wait_list, cl_event* event) {
  const auto enqueue = [&](const size_t* size, cl_event* place) {
    return driver.clEnqueueNDRangeKernel(queue_handle, kernel_handle, dimensions, offset, global, size, waits,
                                         wait_list, place);
  };
  const auto queue = find_queue(queue_handle);
  const auto kernel = find_kernel(kernel_handle);
  if (!queue || !kernel || dimensions < 1 || dimensions > 3) return enqueue(local, event);
  const auto extent = [&](const size_t* sizes) {
    return sizes != nullptr ? Extent::from({sizes, dimensions}) : Extent();
  };
  Shape shape{extent(global), extent(offset), extent(local)};
  if (std::ranges::all_of(shape.offset, [](auto start) { return start == 0; })) shape.offset = {};
  return launch_kernel(queue, *kernel, shape, {wait_list, wait_list != nullptr ? waits : 0}, event, enqueue);
}

cl_int enqueue_task(cl_command_queue queue_handle, cl_kernel kernel_handle, cl_uint waits,
                    const cl_event* wait_list, cl_event* event) {
  const auto enqueue = [&](const size_t* /*size*/, cl_event* place) {
    return driver.clEnqueueTask(queue_handle, kernel_handle, waits, wait_list, place);
  };
  const auto queue = find_queue(queue_handle);
  const auto kernel = find_kernel(kernel_handle);
  if (!queue || !kernel) return enqueue(nullptr, event);
  return launch_kernel(queue, *kernel, {.global = 1, .local = 1},
                       {wait_list, wait_list != nullptr ? waits : 0}, event, enqueue);
}

}  // namespace

void hook_launches(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = enqueue_range;
  table.clEnqueueTask = enqueue_task;
}

}  // namespace clgauge::layer
