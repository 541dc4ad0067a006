#include "clgauge/os/activity.hpp"

namespace clgauge {
namespace {

ActivityBoard unwatched_board;
ActivityBoard* current_board = &unwatched_board;

Activity switch_activity(Activity activity) {
  ++current_board->changes;
  return current_board->activity.exchange(activity);
}

}  // namespace

void show_activity_on(ActivityBoard& board) { current_board = &board; }

void show_subject(int subject) { current_board->subject = subject; }

int shown_subject() { return current_board->subject; }

ActivityScope::ActivityScope(Activity activity) : outer_(switch_activity(activity)) {}
ActivityScope::~ActivityScope() { switch_activity(outer_); }

}  // namespace clgauge
