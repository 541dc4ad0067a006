#pragma once

#include <set>
#include <string>

#include "clgauge/tune/execution/relay.hpp"
#include "clgauge/tune/protocol.hpp"

namespace clgauge {

/// The tuner's workers, on every device and rank. They last from one workload to the next, and so do their
/// builds.
class WorkerPool {
 public:
  /// `relays` is null outside an MPI job. Throws InputError for devices that are not alike.
  WorkerPool(const TuneOptions& options, Relays* relays);

  /// The first is this process's own.
  const std::vector<Station>& stations() const { return stations_; }
  /// Empty if there is only one.
  std::string label_of(std::size_t station) const;

  void switch_to(const Workload& workload);
  /// Starts the worker, if it is not running.
  void send(Seat seat, const Json& request);
  /// For any worker that owes an answer.
  SeatNews wait();
  /// Sends to the first worker, while no other is busy, and waits.
  SeatNews ask(const Json& request);
  /// Kills it. The next use of its seat starts a new one.
  void discard(Seat seat);
  /// Lets this process's workers end by themselves.
  void dismiss() { crew_.dismiss(); }

  /// Throws InputError if the worker was lost while it ran the reference.
  void blame_reference_for(const SeatNews& news) const;

 private:
  void deliver(Seat seat, const Json& request);

  Crew crew_;
  Relays* relays_;
  std::vector<Station> stations_;
  std::string workload_;
  std::string spec_name_;
  std::set<Seat> have_workload_;
};

}  // namespace clgauge
