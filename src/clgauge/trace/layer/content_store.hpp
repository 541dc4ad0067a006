#pragma once

#include "clgauge/trace/layer/launch_sites.hpp"

namespace clgauge::layer {

/// Shares the capture limit among this process's snapshots. Equal contents take their room once, and a hot
/// launch takes the room of much colder ones.
class ContentStore {
 public:
  enum class Room { is_saved, must_be_written, is_lacking };

  static std::filesystem::path file_of(Key content);

  Room reserve(LaunchSite& site, Key content, std::int64_t bytes);
  /// Whether `bytes` are free, or held only by launches that would give way to this one.
  bool could_free(const LaunchSite& site, std::int64_t bytes);
  /// From now on, it may have to give way.
  void complete(LaunchSite& site);
  void release(LaunchSite& site);

 private:
  struct File {
    std::int64_t bytes = 0;
    std::size_t uses = 0;
  };
  struct Holding {
    std::vector<Key> contents;
    bool is_complete = false;
  };

  /// The coldest launches that must go for `bytes` to be free. Nothing if all that may go are not enough.
  std::optional<std::vector<LaunchSite*>> sites_to_evict(const LaunchSite& site, std::int64_t bytes) const;
  void release_locked(LaunchSite& site);

  std::mutex mutex_;
  std::map<Key, File> files_;
  std::map<LaunchSite*, Holding> holdings_;
};

}  // namespace clgauge::layer
