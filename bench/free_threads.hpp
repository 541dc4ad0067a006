#pragma once

#include <sched.h>

#include <filesystem>
#include <map>
#include <string>

namespace clgauge::bench {

/// While it lives, every thread may run on any of the caller's cores. Measuring pins a CPU driver's threads,
/// which steadies long kernels, but makes a launch wait up to twice as long as it does in other programs.
class FreeThreads {
 public:
  FreeThreads() {
    cpu_set_t ours;
    if (::sched_getaffinity(0, sizeof ours, &ours) != 0) return;
    std::error_code ignored;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
      const pid_t thread = std::stoi(task.path().filename());
      if (::sched_getaffinity(thread, sizeof ours, &earlier_[thread]) == 0)
        ::sched_setaffinity(thread, sizeof ours, &ours);
    }
  }
  FreeThreads(const FreeThreads&) = delete;
  FreeThreads& operator=(const FreeThreads&) = delete;
  ~FreeThreads() {
    for (const auto& [thread, cores] : earlier_) ::sched_setaffinity(thread, sizeof cores, &cores);
  }

 private:
  std::map<pid_t, cpu_set_t> earlier_;
};

}  // namespace clgauge::bench
