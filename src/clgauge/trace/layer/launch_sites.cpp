#include "clgauge/trace/layer/launch_sites.hpp"

#include <algorithm>

#include "clgauge/source/group_dependence.hpp"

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

bool is_to_be_captured(const KernelObject& kernel) {
  const auto& wanted = layer_options().wanted_kernels;
  return layer_options().captures() && (wanted.empty() || std::ranges::count(wanted, kernel.name) > 0);
}

/// Null unless the closest tuning of the launch may be used.
const TunedSize* usable_tuning(Key launch, const Queue& queue) {
  const auto tunings = layer_options().tuned_sizes.find(launch);
  if (tunings == layer_options().tuned_sizes.end()) return nullptr;
  const auto* const closest = closest_to(queue.identity, tunings->second);
  return closest != nullptr && closest->size.is_usable ? &closest->size : nullptr;
}

/// Nothing unless it would change the launch.
std::optional<Extent> tuned_local_size(Key launch, const Queue& queue, const Shape& shape) {
  const auto* const tuned = usable_tuning(launch, queue);
  if (tuned == nullptr || shape.global.total() == 1) return std::nullopt;
  const auto& local = tuned->local;
  const bool fits = local.empty() || local.dimensions() == shape.global.dimensions();
  return fits && local != shape.local ? std::optional(local) : std::nullopt;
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
    site.awaits_capture = !shape.global.empty() && is_to_be_captured(kernel);
    site.launches_to_skip = shapes > eager_shapes ? launches_before_late_capture : 0;

    if (!why_stays.empty()) {
      send(NoteRecord{launch, NoteRecord::Topic::keeps_local_size}, why_stays);
    } else if (const auto local = tuned_local_size(launch, queue, shape)) {
      site.uses_tuned = record.is_tuned = true;
      site.tuned_local = record.tuned_local = *local;
      record.site = site.tuned_key();
      send(record, kernel.name);
    }
    return site;
  }

  std::mutex mutex_;
  std::unordered_map<Key, LaunchSite> sites_;
  std::unordered_map<Key, KernelHistory> kernels_;
};

}  // namespace

LaunchSite& find_launch_site(const KernelObject& kernel, const Queue& queue, const Shape& shape) {
  return per_process<LaunchSites>().find(kernel, queue, shape);
}

}  // namespace clgauge::layer
