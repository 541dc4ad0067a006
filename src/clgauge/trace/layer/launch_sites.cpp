#include "clgauge/trace/layer/launch_sites.hpp"

#include <algorithm>

#include "clgauge/source/group_dependence.hpp"
#include "clgauge/trace/layer/rebuilt_kernels.hpp"

namespace clgauge::layer {
namespace {

/// A kernel's further shapes share one site, so that memory stays bounded.
constexpr std::size_t max_shapes = 256;
/// A kernel's first shapes are captured at once. The rest must first show that they come back.
constexpr std::size_t eager_shapes = 16;
constexpr int launches_before_late_capture = 3;

std::string why_local_size_stays(const KernelObject& kernel) {
  const auto& [key, compilation, obstacle] = *kernel.program;
  return obstacle.empty() ? find_group_dependence(compilation, kernel.name) : obstacle;
}

bool is_wanted(const std::string& name_or_key) {
  return std::ranges::count(layer_options().wanted, name_or_key) > 0;
}

/// Null unless the closest tuning of the launch may be used.
const PlannedChange* usable_tuning(Key launch, const Queue& queue) {
  const auto changes = layer_options().changes.find(launch);
  if (changes == layer_options().changes.end()) return nullptr;
  const auto* const closest = closest_to(queue.identity, changes->second);
  return closest != nullptr && closest->geometry.is_usable ? closest : nullptr;
}

/// A recipe says how the kernel follows its local size. Without one, the kernel must not depend on it.
bool suits_launch(const PlannedChange& change, const Shape& shape, bool depends_on_group) {
  const auto& [launch, is_usable, local, global] = change.geometry;
  const auto fits = [&](const Extent& size) {
    return size.empty() || size.dimensions() == shape.global.dimensions();
  };
  if (!fits(local) || !fits(global)) return false;
  return change.rebuilds() || (!depends_on_group && shape.global.total() != 1 && local != shape.local);
}

class LaunchSites {
 public:
  LaunchSite& find(const KernelObject& kernel, const Queue& queue, const Shape& shape) {
    const std::scoped_lock lock(mutex_);
    const auto launch = key_with(kernel.key, shape);
    const auto known = sites_.find(key_with(launch, queue.device_key));
    if (known != sites_.end()) return known->second;
    const bool has_room = kernels_[kernel.key].shapes < max_shapes || usable_tuning(launch, queue) != nullptr;
    return add(kernel, queue, has_room ? shape : Shape{});
  }

 private:
  struct KernelHistory {
    std::size_t shapes = 0;
    std::string why_stays;
  };

  LaunchSite& add(const KernelObject& kernel, const Queue& queue, const Shape& shape) {
    const auto launch = key_with(kernel.key, shape);
    const auto [entry, is_new] = sites_.try_emplace(key_with(launch, queue.device_key));
    auto& site = entry->second;
    if (!is_new) return site;
    site.key = entry->first;
    site.launch = launch;
    SiteRecord record{site.key, queue.device_key, true, HostMemory::none, kernel.program->key, launch, shape};
    send(record, kernel.name);

    auto& [shapes, why_stays] = kernels_[kernel.key];
    if (++shapes == 1 && layer_options().needs_sources()) why_stays = why_local_size_stays(kernel);
    const bool is_hot = is_wanted(std::to_string(launch));
    site.awaits_capture = layer_options().captures() && !shape.global.empty() &&
                          (layer_options().wanted.empty() || is_hot || is_wanted(kernel.name));
    site.launches_to_skip = shapes > eager_shapes && !is_hot ? launches_before_late_capture : 0;
    site.takes_digests = layer_options().takes_digests && layer_options().changes.contains(launch);
    if (!why_stays.empty()) send(NoteRecord{launch, NoteRecord::Topic::keeps_local_size}, why_stays);

    const auto* const change = usable_tuning(launch, queue);
    if (change == nullptr || !suits_launch(*change, shape, !why_stays.empty())) return site;
    site.change = change;
    site.uses_tuned = record.is_tuned = true;
    record.site = site.tuned_key();
    record.is_rebuilt = change->rebuilds();
    record.tuned_global = change->rebuilds() ? change->geometry.global : shape.global;
    record.tuned_local = change->geometry.local;
    if (change->rebuilds()) record.program = rebuilt_program_key(kernel, *change);
    send(record, kernel.name);
    return site;
  }

  std::mutex mutex_;
  std::unordered_map<Key, LaunchSite> sites_;
  std::unordered_map<Key, KernelHistory> kernels_;
};

}  // namespace

void LaunchSite::stop_tuning(cl_int code) {
  if (uses_tuned.exchange(false)) send(NoteRecord{launch, NoteRecord::Topic::refused}, std::to_string(code));
}

void LaunchSite::wait_for_room(std::int64_t bytes) {
  bytes_wanted = bytes;
  time_of_last_try = own_sampling.total_ns();
  lacks_room = true;
  awaits_capture = true;
}

LaunchSite& find_launch_site(const KernelObject& kernel, const Queue& queue, const Shape& shape) {
  return per_process<LaunchSites>().find(kernel, queue, shape);
}

}  // namespace clgauge::layer
