#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "clgauge/os/activity.hpp"
#include "clgauge/os/process.hpp"
#include "clgauge/worker/channel.hpp"

namespace clgauge {

struct Deadlines {
  Seconds launch{10};
  Seconds build{120};
  /// For anything else, while an answer is due. A user's own benchmark may take as long as it likes.
  Seconds host_work = Seconds::max();
};

/// After this result the process, or its context, may be damaged, and should be replaced.
inline bool spoils_worker(Status status) {
  return status == Status::launch_failed || status == Status::out_of_bounds;
}

/// A second copy of this program, which serve_as_worker() takes over. It ends with this object.
class Worker {
 public:
  /// Unless it is `silent`, both of its output streams go to our standard error.
  Worker(std::string_view role, Deadlines deadlines, bool silent);

  void send(const Json& message) { channel_.send(message); }

  struct Event {
    Worker* from = nullptr;
    /// A message, unless the worker is lost.
    std::shared_ptr<const Json> message{};
    /// `crashed` or `timeout`, with the cause. The process is gone.
    std::optional<Measurement> loss{};
  };

  static constexpr std::chrono::milliseconds usual_patience{50};
  /// Waits for an event from any of them; nothing if `patience` passes without. Throws Interrupted after
  /// Ctrl-C, and throws again what a worker threw.
  static std::optional<Event> poll(std::span<Worker* const> workers,
                                   std::chrono::milliseconds patience = usual_patience);
  Event wait();
  /// The last that it showed, also after its end.
  int subject() const { return shared_activity_->subject; }

  /// Tells the process that there is no more to do.
  void hang_up() { channel_ = Channel(); }
  /// Lets the process end by itself, so that the driver can clean up.
  void shut_down();

 private:
  std::optional<Event> take_message();
  std::optional<Event> check_deadline(Seconds waited);
  Event lose(Status status, std::string cause);

  Deadlines deadlines_;
  Channel channel_;
  std::shared_ptr<const SharedActivity> shared_activity_;
  std::optional<Process> process_;
  std::uint64_t seen_changes_ = 0;
  Seconds unchanged_for_{};
};

}  // namespace clgauge
