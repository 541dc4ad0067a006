#pragma once

#include <pthread.h>

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "clgauge/trace/wire/plan.hpp"

namespace clgauge::layer {

/// What the command asks of the layer.
struct LayerOptions {
  bool captures() const { return capture_budget != nullptr; }
  /// Whether sources are read with their headers and kept.
  bool needs_sources() const { return captures() || applies; }
  /// Whether it follows the arguments of kernels, and calls the driver with the program's handles.
  bool needs_arguments() const { return captures() || rebuilds || takes_digests; }

  std::filesystem::path shared_folder;
  bool preloads = false;
  TimingChoice timing;
  bool applies = false;
  bool rebuilds = false;
  bool takes_digests = false;
  /// By launch.
  std::map<Key, std::vector<PlannedChange>> changes;
  /// Shared by all processes.
  std::atomic<std::int64_t>* capture_budget = nullptr;
  /// Empty for all.
  std::vector<std::string> wanted;
};

const LayerOptions& layer_options();
std::filesystem::path snapshot_folder_of(Key launch);

void send(const Record& record, std::string_view text = {});
/// Makes the process known, even if it never sends anything.
void announce_start();
void announce_exit();

/// The process's one T. It is never destroyed, since programs call OpenCL from their own destructors. A
/// forked child starts with a new one: its parent's holds locks and events that are not the child's.
template <class T>
T& per_process() {
  static T* instance = [] {
    ::pthread_atfork(nullptr, nullptr, [] { instance = new T; });
    return new T;
  }();
  return *instance;
}

/// What is known of each handle. A new object at an old address replaces the entry, so releases need no hook.
template <class Handle, class Facts>
class Registry {
 public:
  std::shared_ptr<Facts> find(Handle handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(handle);
    return found == entries_.end() ? nullptr : found->second;
  }

  std::shared_ptr<Facts> put(Handle handle, std::shared_ptr<Facts> facts) {
    const std::scoped_lock lock(mutex_);
    return entries_[handle] = std::move(facts);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Facts>> entries_;
};

}  // namespace clgauge::layer
