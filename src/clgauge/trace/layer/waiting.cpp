#include "clgauge/trace/layer/waiting.hpp"

#include <set>

#include "clgauge/trace/layer/driver.hpp"
#include "clgauge/trace/layer/process.hpp"

namespace clgauge::layer {
namespace {

struct OpenUserEvents {
  std::mutex mutex;
  std::set<cl_event> events;
};

thread_local int callbacks_running = 0;

cl_event create_user_event(cl_context context, cl_int* error) {
  auto* const event = driver.clCreateUserEvent(context, error);
  auto& open = per_process<OpenUserEvents>();
  const std::scoped_lock lock(open.mutex);
  if (event != nullptr) open.events.insert(event);
  return event;
}

cl_int set_user_event_status(cl_event event, cl_int status) {
  const auto code = driver.clSetUserEventStatus(event, status);
  auto& open = per_process<OpenUserEvents>();
  const std::scoped_lock lock(open.mutex);
  if (code == CL_SUCCESS) open.events.erase(event);
  return code;
}

struct EventCallback {
  void (*function)(cl_event, cl_int, void*);
  void* data;
};

void run_callback(cl_event event, cl_int status, void* wrapped) {
  const std::unique_ptr<EventCallback> callback(static_cast<EventCallback*>(wrapped));
  ++callbacks_running;
  callback->function(event, status, callback->data);
  --callbacks_running;
}

cl_int set_event_callback(cl_event event, cl_int status, decltype(EventCallback::function) function,
                          void* data) {
  if (function == nullptr) return driver.clSetEventCallback(event, status, function, data);
  auto* const callback = new EventCallback{function, data};
  const auto code = driver.clSetEventCallback(event, status, run_callback, callback);
  if (code != CL_SUCCESS) delete callback;
  return code;
}

}  // namespace

// A queue may be waiting for a user event that this very thread will set, and a callback holds up the driver.
bool may_wait() {
  auto& open = per_process<OpenUserEvents>();
  const std::scoped_lock lock(open.mutex);
  return open.events.empty() && callbacks_running == 0;
}

bool is_in_callback() { return callbacks_running > 0; }

void hook_waiting(cl_icd_dispatch& table) {
  table.clCreateUserEvent = create_user_event;
  table.clSetUserEventStatus = set_user_event_status;
  table.clSetEventCallback = set_event_callback;
}

}  // namespace clgauge::layer
