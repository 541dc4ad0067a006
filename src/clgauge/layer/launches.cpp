#include <algorithm>

#include "clgauge/layer/events.hpp"
#include "clgauge/layer/group_dependence.hpp"
#include "clgauge/layer/snapshot.hpp"

namespace clgauge::layer {
namespace {

/// A kernel's further shapes share one site, so that memory stays bounded.
constexpr std::size_t max_shapes = 256;
/// A kernel's first shapes are captured at once. The rest must first show that they come back.
constexpr std::size_t eager_shapes = 16;
constexpr int launches_before_late_capture = 3;

struct Site {
  Key key = 0;
  Key launch = 0;
  Extent tuned_local;
  Sampling own_sampling;
  Sampling tuned_sampling;
  std::atomic<bool> uses_tuned{false};
  std::atomic<bool> awaits_capture{false};
  std::atomic<int> launches_to_skip{0};

  Key tuned_key() const { return key + 1; }
};

class Sites {
 public:
  Site& find(const KernelObject& kernel, const Queue& queue, const Shape& shape) {
    const std::lock_guard lock(mutex_);
    const auto launch = key_with(kernel.key, shape);
    const auto known = sites_.find(key_with(launch, queue.device_key));
    if (known != sites_.end()) return known->second;
    const bool has_room = kernels_[kernel.key].shapes < max_shapes ||
                          orders().tuned_sizes.contains({launch, queue.device_name_key});
    return add(kernel, queue, has_room ? shape : Shape{});
  }

 private:
  struct KernelHistory {
    std::size_t shapes = 0;
    std::string why_local_size_stays;
  };

  Site& add(const KernelObject& kernel, const Queue& queue, const Shape& shape) {
    const auto launch = key_with(kernel.key, shape);
    const auto [entry, is_new] = sites_.try_emplace(key_with(launch, queue.device_key));
    auto& site = entry->second;
    if (!is_new) return site;
    site.key = entry->first;
    site.launch = launch;
    SiteRecord record{site.key, queue.device_key, true, HostMemory::none, kernel.program->key, launch, shape};
    send(record, kernel.name);

    auto& [shapes, why_stays] = kernels_[kernel.key];
    if (++shapes == 1 && orders().needs_sources()) {
      const auto& [key, compilation, obstacle] = *kernel.program;
      why_stays = obstacle.empty() ? find_group_dependence(compilation, kernel.name) : obstacle;
    }
    if (!why_stays.empty()) send(NoteRecord{launch, NoteRecord::Topic::keeps_local_size}, why_stays);

    const auto& wanted = orders().wanted_kernels;
    site.awaits_capture = orders().captures() && !shape.global.empty() &&
                          (wanted.empty() || std::ranges::count(wanted, kernel.name) > 0);
    site.launches_to_skip = shapes > eager_shapes ? launches_before_late_capture : 0;

    const auto tuned = orders().tuned_sizes.find({launch, queue.device_name_key});
    if (tuned == orders().tuned_sizes.end() || !why_stays.empty() || tuned->second == shape.local)
      return site;
    if (!tuned->second.empty() && tuned->second.dimensions() != shape.global.dimensions()) return site;
    site.uses_tuned = record.is_tuned = true;
    site.tuned_local = record.tuned_local = tuned->second;
    record.site = site.tuned_key();
    send(record, kernel.name);
    return site;
  }

  std::mutex mutex_;
  std::unordered_map<Key, Site> sites_;
  std::unordered_map<Key, KernelHistory> kernels_;
};

/// `enqueue` takes a local size and the place for the event.
cl_int launch_kernel(const std::shared_ptr<Queue>& queue, const KernelObject& kernel, const Shape& shape,
                     std::span<const cl_event> wait_list, cl_event* event, const auto& enqueue) {
  auto& site = per_process<Sites>().find(kernel, *queue, shape);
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
