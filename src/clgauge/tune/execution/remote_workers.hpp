#pragma once

#include <string>
#include <vector>

#include "clgauge/tune/execution/device_endpoint.hpp"
#include "clgauge/tune/execution/local_workers.hpp"

// Rank 0 holds the search. Each other rank passes messages between it and workers of its own, and keeps their
// deadlines.
//
//   to rank 0    endpoints, task    once, first
//                worker_id, subject, and message or loss
//                failure, message   what the rank or its worker threw
//                nothing            once a second, to show that it lives
//                goodbye            last
//   from rank 0  worker_id, and request or nothing, which discards the worker
//                end

namespace clgauge {

/// MPI has no descriptor to wait on, so messages are looked for this often.
inline constexpr std::chrono::milliseconds rank_poll_interval{2};

/// The life of a rank other than 0. All must have the same `task`, which says what they were asked to tune.
void relay_for_rank_zero(Ranks& ranks, const TuneOptions& options, const std::string& task);

/// Rank 0's end. The other ranks end with it. Members throw again what one of them threw.
class RemoteWorkers {
 public:
  RemoteWorkers(Ranks& ranks, const TuneOptions& options, std::string task);
  RemoteWorkers(const RemoteWorkers&) = delete;
  RemoteWorkers& operator=(const RemoteWorkers&) = delete;
  ~RemoteWorkers();

  const Ranks& ranks() const { return ranks_; }
  /// Waits for those of all the other ranks. Call it once, first.
  std::vector<DeviceEndpoint> gather_endpoints();

  void send(std::size_t rank, WorkerId worker_id, const Json& request);
  void discard(std::size_t rank, WorkerId worker_id);
  /// Does not wait. Throws Error if a rank has been silent for too long.
  std::optional<WorkerEvent> poll();

 private:
  /// Null if there is none.
  Json next_message();

  Ranks& ranks_;
  std::string task_;
  Seconds longest_silence_;
  std::vector<Seconds> silences_;
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
};

}  // namespace clgauge
