#pragma once

#include <map>
#include <memory>
#include <string>

#include "clgauge/tune/protocol.hpp"
#include "clgauge/tune/tune.hpp"
#include "clgauge/worker/worker.hpp"

namespace clgauge {

/// The tuner's workers, by number. They last from one workload to the next, and so do their builds.
class WorkerPool {
 public:
  explicit WorkerPool(const TuneOptions& options);

  void switch_to(const Workload& workload);
  /// Starts it, if it is not running.
  Worker& at(std::size_t number);
  /// Kills it. The next use of its number starts a new one.
  void discard(std::size_t number) { workers_.erase(number); }
  /// Lets all end by themselves.
  void dismiss();

  /// Throws InputError if the worker was lost while it ran the reference.
  void blame_reference_for(const Worker::News& news) const;

 private:
  std::string device_;
  Deadlines deadlines_;
  bool silent_;
  std::string workload_;
  std::string spec_name_;
  struct Member {
    std::unique_ptr<Worker> worker;
    bool has_workload = false;
  };
  std::map<std::size_t, Member> workers_;
};

}  // namespace clgauge
