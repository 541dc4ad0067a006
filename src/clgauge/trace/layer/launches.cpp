#include <algorithm>

#include "clgauge/trace/layer/digests.hpp"
#include "clgauge/trace/layer/events.hpp"
#include "clgauge/trace/layer/rebuilt_kernels.hpp"
#include "clgauge/trace/layer/snapshot.hpp"

namespace clgauge::layer {
namespace {

const size_t* sizes_or_null(const Extent& sizes) { return sizes.empty() ? nullptr : sizes.begin(); }

/// One call of the program's.
struct LaunchCall {
  cl_int submit(Key key, Sampling& sampling, const auto& enqueue) const {
    Submission submission(queue, event, &sampling);
    const cl_int code = enqueue(submission.event());
    if (code == CL_SUCCESS) submission.accepted(key);
    return code;
  }

  cl_int as_tuned(cl_kernel handle, const Extent& global) const {
    return submit(site.tuned_key(), site.tuned_sampling, [&](cl_event* place) {
      return driver.clEnqueueNDRangeKernel(queue->handle, handle, static_cast<cl_uint>(global.dimensions()),
                                           sizes_or_null(shape.offset), global.begin(),
                                           sizes_or_null(site.change->geometry.local),
                                           static_cast<cl_uint>(wait_list.size()), wait_list.data(), place);
    });
  }

  /// Nothing if this launch is not like those that were tuned.
  std::optional<cl_int> try_tuned() const {
    if (!site.uses_tuned) return std::nullopt;
    if (!site.change->rebuilds()) return as_tuned(kernel.handle, shape.global);
    const RebuiltKernel rebuilt(site, kernel, *queue);
    if (rebuilt.handle() == nullptr) return std::nullopt;
    return as_tuned(rebuilt.handle(), site.change->geometry.global);
  }

  cl_int tuned_or_own(const auto& enqueue) const {
    const auto refusal = try_tuned();
    if (refusal == CL_SUCCESS) return CL_SUCCESS;
    const auto code = submit(site.key, site.own_sampling, enqueue);
    // If the program's own launch fails too, the tuning was not the cause.
    if (refusal && code == CL_SUCCESS) site.stop_tuning(*refusal);
    return code;
  }

  /// `enqueue` makes the call as the program did, and takes the place for the event.
  cl_int launch(const auto& enqueue) const {
    if (claim_capture(site)) {
      Snapshot snapshot(site, kernel, *queue);
      snapshot.save_before(wait_list);
      const auto code = submit(site.key, site.own_sampling, enqueue);
      snapshot.save_after(code == CL_SUCCESS);
      return code;
    }
    const auto before =
        is_due_for_digest(site) ? digest_of_arguments(kernel, *queue, wait_list) : std::nullopt;
    const auto code = tuned_or_own(enqueue);
    if (const auto after = before && code == CL_SUCCESS ? digest_of_arguments(kernel, *queue) : std::nullopt)
      send(DigestRecord{site.launch, *before, *after});
    return code;
  }

  const std::shared_ptr<Queue>& queue;
  const KernelObject& kernel;
  Shape shape;
  std::span<const cl_event> wait_list;
  cl_event* event;
  LaunchSite& site = find_launch_site(kernel, *queue, shape);
};

bool is_wait_list(cl_uint waits, const cl_event* wait_list) { return (waits == 0) == (wait_list == nullptr); }

cl_int enqueue_range(cl_command_queue queue_handle, cl_kernel kernel_handle, cl_uint dimensions,
                     const size_t* offset, const size_t* global, const size_t* local, cl_uint waits,
                     const cl_event* wait_list, cl_event* event) {
  const auto enqueue = [&](cl_event* place) {
    return driver.clEnqueueNDRangeKernel(queue_handle, kernel_handle, dimensions, offset, global, local,
                                         waits, wait_list, place);
  };
  const auto queue = find_queue(queue_handle);
  const auto kernel = find_kernel(kernel_handle);
  if (!queue || !kernel || dimensions < 1 || dimensions > 3 || !is_wait_list(waits, wait_list))
    return enqueue(event);
  const auto extent = [&](const size_t* sizes) {
    return sizes != nullptr ? Extent::from({sizes, dimensions}) : Extent();
  };
  Shape shape{extent(global), extent(offset), extent(local)};
  if (std::ranges::all_of(shape.offset, [](auto start) { return start == 0; })) shape.offset = {};
  return LaunchCall{queue, *kernel, shape, {wait_list, waits}, event}.launch(enqueue);
}

cl_int enqueue_task(cl_command_queue queue_handle, cl_kernel kernel_handle, cl_uint waits,
                    const cl_event* wait_list, cl_event* event) {
  const auto enqueue = [&](cl_event* place) {
    return driver.clEnqueueTask(queue_handle, kernel_handle, waits, wait_list, place);
  };
  const auto queue = find_queue(queue_handle);
  const auto kernel = find_kernel(kernel_handle);
  if (!queue || !kernel || !is_wait_list(waits, wait_list)) return enqueue(event);
  return LaunchCall{queue, *kernel, {.global = 1, .local = 1}, {wait_list, waits}, event}.launch(enqueue);
}

}  // namespace

void hook_launches(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = enqueue_range;
  table.clEnqueueTask = enqueue_task;
}

}  // namespace clgauge::layer
