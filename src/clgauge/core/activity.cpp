#include "clgauge/core/activity.hpp"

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

ActivityScope::ActivityScope(Activity activity) : outer_(switch_activity(activity)) {}
ActivityScope::~ActivityScope() { switch_activity(outer_); }

}  // namespace clgauge
