#pragma once

#include <map>
#include <memory>

#include "clgauge/tune/tune.hpp"
#include "clgauge/worker/worker.hpp"

namespace clgauge {

/// Names a worker.
struct Seat {
  std::size_t station = 0;
  std::size_t job = 0;

  auto operator<=>(const Seat&) const = default;
};

/// A worker's answer, or its end.
struct SeatNews {
  Seat from;
  std::shared_ptr<const Json> message{};
  std::optional<Measurement> loss{};
  /// The last that it showed.
  int subject = 0;
};

/// The tuning workers that are this process's children.
class Crew {
 public:
  explicit Crew(const TuneOptions& options);

  /// Starts the worker, if it is not running.
  void send(Seat seat, const Json& request);
  /// Kills it.
  void discard(Seat seat) { members_.erase(seat); }
  /// News from one that owes an answer. Throws as Worker::poll() does.
  std::optional<SeatNews> poll(std::chrono::milliseconds patience);
  /// Lets the idle ones end by themselves, and kills the rest.
  void dismiss();

 private:
  struct Member {
    std::unique_ptr<Worker> worker;
    bool owes_answer = false;
  };

  Deadlines deadlines_;
  bool silent_;
  std::map<Seat, Member> members_;
};

}  // namespace clgauge
