#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "clgauge/tune/ledger.hpp"
#include "clgauge/tune/pool.hpp"

namespace clgauge {

/// Takes candidates through two stages. Many workers prepare at once; one at a time measures. A worker
/// measures what it built itself, so nothing depends on a driver's cache or its binaries.
class Scheduler {
 public:
  struct Search {
    /// Nothing when there are no more.
    std::function<std::optional<Candidate>()> next;
    /// Whether there is time to start on another.
    std::function<bool()> has_time;
    /// Called after the ledger has it.
    std::function<void(const Outcome&)> finished;
  };

  /// On a CPU device, preparing and measuring take turns, and preparing includes the verified launch, since
  /// that is when such a driver compiles. Elsewhere, builds go on while the device measures.
  Scheduler(WorkerPool& pool, Ledger& ledger, std::size_t jobs, bool on_cpu, Search search)
      : pool_(pool), ledger_(ledger), slots_(jobs), on_cpu_(on_cpu), search_(std::move(search)) {}

  void run();

 private:
  enum class Stage { idle, preparing, measuring };
  struct Job {
    std::size_t id = 0;
    Candidate candidate{};
    /// It failed in a way that another candidate may have caused, and now runs in a new process, alone.
    bool second_chance = false;
  };
  struct Slot {
    std::deque<Job> waiting;
    std::deque<Job> prepared;
    Stage stage = Stage::idle;
    Job current;
    bool has_launched = false;
  };

  std::size_t count_in(Stage stage) const;
  std::size_t count_prepared() const;
  bool find_work_for(std::size_t number);
  void start_work();
  void start_preparing();
  void start_measuring();
  void take(std::size_t number, const Worker::News& news);
  void take_loss(std::size_t number, const Worker::News& news);
  void replace_worker(std::size_t number);
  void finish(const Outcome& outcome);

  WorkerPool& pool_;
  Ledger& ledger_;
  std::vector<Slot> slots_;
  bool on_cpu_;
  Search search_;
  /// The slot that has built each configuration.
  std::map<Configuration, std::size_t> builders_;
  std::size_t next_id_ = 0;
  bool measuring_turn_ = false;
};

}  // namespace clgauge
