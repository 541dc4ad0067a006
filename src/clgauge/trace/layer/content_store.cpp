#include "clgauge/trace/layer/content_store.hpp"

#include <unistd.h>

#include <algorithm>

namespace clgauge::layer {
namespace {

/// Launches that take turns in a loop must not keep evicting each other.
constexpr std::uint64_t times_hotter_to_evict = 4;

bool take_from_budget(std::int64_t bytes) {
  auto& budget = *layer_options().capture_budget;
  auto left = budget.load();
  while (left >= bytes && !budget.compare_exchange_weak(left, left - bytes)) {
  }
  return left >= bytes;
}

}  // namespace

std::filesystem::path ContentStore::file_of(Key content) {
  return layer_options().shared_folder / snapshot_folder / content_file_name(content, ::getpid());
}

std::optional<std::vector<LaunchSite*>> ContentStore::sites_to_evict(const LaunchSite& site,
                                                                     std::int64_t bytes) const {
  std::vector<std::pair<std::uint64_t, LaunchSite*>> colder;
  for (const auto& [other, holding] : holdings_) {
    const auto time = other->own_sampling.total_ns();
    if (holding.is_complete && time * times_hotter_to_evict < site.own_sampling.total_ns())
      colder.emplace_back(time, other);
  }
  std::ranges::sort(colder);
  std::vector<LaunchSite*> chosen;
  std::map<Key, std::size_t> released;
  auto room = layer_options().capture_budget->load();
  for (auto next = colder.begin(); room < bytes && next != colder.end(); ++next) {
    for (const auto content : holdings_.at(chosen.emplace_back(next->second)).contents) {
      const auto& file = files_.at(content);
      if (++released[content] == file.uses) room += file.bytes;
    }
  }
  return room >= bytes ? std::optional(chosen) : std::nullopt;
}

ContentStore::Room ContentStore::reserve(LaunchSite& site, Key content, std::int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  const bool is_saved = files_.contains(content);
  if (!is_saved) {
    for (auto* const colder : sites_to_evict(site, bytes).value_or(std::vector<LaunchSite*>())) {
      release_locked(*colder);
      send(NoteRecord{colder->launch, NoteRecord::Topic::evicted});
      colder->wait_for_room(0);
    }
    if (!take_from_budget(bytes)) return Room::is_lacking;
  }
  ++files_.try_emplace(content, File{bytes}).first->second.uses;
  holdings_[&site].contents.push_back(content);
  return is_saved ? Room::is_saved : Room::must_be_written;
}

bool ContentStore::could_free(const LaunchSite& site, std::int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  return sites_to_evict(site, bytes).has_value();
}

void ContentStore::complete(LaunchSite& site) {
  const std::scoped_lock lock(mutex_);
  if (const auto holding = holdings_.find(&site); holding != holdings_.end())
    holding->second.is_complete = true;
}

void ContentStore::release(LaunchSite& site) {
  const std::scoped_lock lock(mutex_);
  release_locked(site);
}

void ContentStore::release_locked(LaunchSite& site) {
  std::error_code ignored;
  for (const auto content : holdings_[&site].contents) {
    if (--files_.at(content).uses > 0) continue;
    std::filesystem::remove(file_of(content), ignored);
    *layer_options().capture_budget += files_.extract(content).mapped().bytes;
  }
  holdings_.erase(&site);
  std::filesystem::remove_all(snapshot_folder_of(site.launch), ignored);
}

}  // namespace clgauge::layer
