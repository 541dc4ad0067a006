#pragma once

#include <atomic>
#include <cstdint>

namespace clgauge {

/// What a process is waiting for, which decides how long its parent lets it.
enum class Activity : std::uint8_t { host_work, building, launching };

/// Shared with a worker's parent. A store costs nothing beside a launch, where a message would disturb it.
struct SharedActivity {
  std::atomic<Activity> activity{Activity::host_work};
  /// Tells one launch from the next.
  std::atomic<std::uint64_t> changes{0};
  /// What the work is for, in numbers that the worker and its parent agree on: whom to blame for a crash.
  std::atomic<int> subject{0};
};

/// From now on, this process shows its activity on `shared_activity`.
void show_activity_on(SharedActivity& shared_activity);

void show_subject(int subject);
int shown_subject();

class ActivityScope {
 public:
  explicit ActivityScope(Activity activity);
  ActivityScope(const ActivityScope&) = delete;
  ActivityScope& operator=(const ActivityScope&) = delete;
  ~ActivityScope();

 private:
  Activity outer_;
};

}  // namespace clgauge
