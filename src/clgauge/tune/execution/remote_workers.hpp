#pragma once

#include <string>
#include <vector>

#include "clgauge/tune/execution/crew.hpp"
#include "clgauge/tune/execution/station.hpp"

// Rank 0 holds the search. Each other rank relays between it and workers of its own, and keeps their
// deadlines.
//
//   to rank 0    stations, task     once, first
//                seat, subject, and message or loss
//                failure, message   what the rank or its worker threw
//                nothing            once a second, to show that it lives
//                goodbye            last
//   from rank 0  seat, and request or nothing, which discards the worker
//                end

namespace clgauge {

/// MPI has no descriptor to wait on, so the post is looked at this often.
inline constexpr std::chrono::milliseconds post_interval{2};

/// The life of a rank other than 0. All must have the same `task`, which says what they were asked to tune.
void relay_for_rank_zero(Ranks& ranks, const TuneOptions& options, const std::string& task);

/// Rank 0's end. The other ranks end with it. Members throw again what one of them threw.
class Relays {
 public:
  Relays(Ranks& ranks, const TuneOptions& options, std::string task);
  Relays(const Relays&) = delete;
  Relays& operator=(const Relays&) = delete;
  ~Relays();

  const Ranks& ranks() const { return ranks_; }
  /// Waits for those of all the other ranks. Call it once, first.
  std::vector<Station> gather_stations();

  void send(std::size_t rank, Seat seat, const Json& request);
  void discard(std::size_t rank, Seat seat);
  /// Does not wait. Throws Error if a rank has been silent for too long.
  std::optional<SeatNews> poll();

 private:
  /// Null if there is none.
  Json next_letter();

  Ranks& ranks_;
  std::string task_;
  Seconds longest_silence_;
  std::vector<Seconds> silences_;
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
};

}  // namespace clgauge
