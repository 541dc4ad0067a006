#pragma once

#include <set>
#include <string>

#include "clgauge/tune/execution/remote_workers.hpp"
#include "clgauge/tune/protocol.hpp"

namespace clgauge {

/// The tuner's workers, on every device and rank. They last from one workload to the next, and so do their
/// builds.
class WorkerPool {
 public:
  /// `remote_workers` is null outside an MPI job. Throws InputError for devices that are not alike.
  WorkerPool(const TuneOptions& options, RemoteWorkers* remote_workers);

  /// The first is this process's own.
  const std::vector<DeviceEndpoint>& endpoints() const { return endpoints_; }
  /// Empty if there is only one.
  std::string label_of(std::size_t endpoint) const;

  void switch_to(const Workload& workload);
  /// Starts the worker, if it is not running.
  void send(WorkerId worker_id, const Json& request);
  /// For any worker that owes an answer.
  WorkerEvent wait();
  /// Sends to the first worker, while no other is busy, and waits.
  WorkerEvent ask(const Json& request);
  /// Kills it. The next use of its id starts a new one.
  void discard(WorkerId worker_id);
  /// Lets this process's workers end by themselves.
  void shut_down() { local_workers_.shut_down(); }

  /// Throws InputError if the worker was lost while it ran the reference.
  void blame_reference_for(const WorkerEvent& event) const;

 private:
  void deliver(WorkerId worker_id, const Json& request);

  LocalWorkers local_workers_;
  RemoteWorkers* remote_workers_;
  std::vector<DeviceEndpoint> endpoints_;
  std::string workload_;
  std::string spec_name_;
  std::set<WorkerId> have_workload_;
};

}  // namespace clgauge
