#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "clgauge/core/device_info.hpp"
#include "clgauge/core/source.hpp"
#include "clgauge/opencl/errors.hpp"

namespace clgauge {

class ProgramCache;

/// A device, its context, a queue, and the programs built for them. Copies share all of these.
/// Use a session from one thread at a time.
class Session {
 public:
  /// See select_device() for the selectors.
  explicit Session(std::string_view selector = {});
  explicit Session(const cl::Device& device);
  /// Uses the context's first device.
  explicit Session(const cl::Context& context);
  /// The queue must be in order, and the caller must still hold its context.
  explicit Session(const cl::CommandQueue& queue);

  const cl::Device& device() const { return device_; }
  const cl::Context& context() const { return context_; }
  const cl::CommandQueue& queue() const { return queue_; }
  const DeviceInfo& info() const { return *info_; }
  /// False where the driver refused a profiling queue, or the adopted queue is not one.
  bool profiling() const { return profiling_; }

  /// Builds once for each text, included files and options. Throws BuildError.
  cl::Program program(const Source& source, std::string_view options = {}) const;
  /// Empties the cache of programs and kernels. Those in use stay valid.
  void forget_programs() const;

 private:
  friend ProgramCache& program_cache(const Session& session);

  cl::CommandQueue queue_;
  cl::Device device_;
  cl::Context context_;
  std::shared_ptr<const DeviceInfo> info_;
  std::shared_ptr<ProgramCache> programs_;
  bool profiling_ = false;
};

}  // namespace clgauge
