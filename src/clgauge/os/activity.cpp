#include "clgauge/os/activity.hpp"

namespace clgauge {
namespace {

SharedActivity unwatched_shared_activity;
SharedActivity* current_shared_activity = &unwatched_shared_activity;

Activity switch_activity(Activity activity) {
  ++current_shared_activity->changes;
  return current_shared_activity->activity.exchange(activity);
}

}  // namespace

void show_activity_on(SharedActivity& shared_activity) { current_shared_activity = &shared_activity; }

void show_subject(int subject) { current_shared_activity->subject = subject; }

int shown_subject() { return current_shared_activity->subject; }

ActivityScope::ActivityScope(Activity activity) : outer_(switch_activity(activity)) {}
ActivityScope::~ActivityScope() { switch_activity(outer_); }

}  // namespace clgauge
