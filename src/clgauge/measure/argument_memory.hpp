#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/measure/changed_span.hpp"
#include "clgauge/opencl/session.hpp"
#include "clgauge/spec/plan.hpp"

namespace clgauge {

class ArgumentMemory;
/// One entry for each argument, and null for a scalar.
using Memories = std::vector<std::shared_ptr<const ArgumentMemory>>;

/// A simulator sees a stray access only if there is no band for it to land in.
enum class GuardBands { around_buffers, none };

/// A spec's buffer or image on the device, with what it takes to start each run afresh. A buffer lies between
/// two guard bands.
class ArgumentMemory {
 public:
  /// `others` has those that it is filled from.
  ArgumentMemory(Session session, ArgumentPlan argument, std::uint64_t seed, const Memories& others,
                 GuardBands guard_bands = GuardBands::around_buffers);

  const ArgumentPlan& argument() const { return argument_; }
  const MemoryPlan& plan() const { return std::get<MemoryPlan>(argument_.value); }
  const cl::Memory& handle() const { return memory_; }
  /// The buffer from `offset` bytes on.
  cl::Memory tail(std::size_t offset) const;

  /// Undoes whatever an earlier kernel did: fresh input or poison, and whole guard bands.
  void refresh() const;
  /// Undoes a correct run.
  void reset() const;

  /// Valid until the next call.
  const Bytes& read() const;
  /// Leaves what read() gave as it is.
  Bytes read_copy() const;
  void write(const Bytes& content) const;
  /// Empty for an `out` or `scratch` one.
  const Bytes& initial() const { return initial_; }
  bool is_unchanged() const;
  /// Says where a kernel wrote outside the buffer, if it did.
  std::optional<std::string> find_overrun() const;

 private:
  void allocate_buffer(GuardBands guard_bands);

  Session session_;
  ArgumentPlan argument_;
  std::size_t size_;
  cl::Buffer with_guards_;
  Bytes guard_;
  cl::Memory memory_;
  cl::Memory saved_;
  Bytes initial_;
  std::optional<ByteSpan> changed_;
  /// Since refresh(), there has been a reset() of all of it.
  mutable bool is_reset_in_full_ = false;
  mutable Bytes last_read_;
};

/// Throws InputError if the device cannot hold the buffer or image.
std::size_t require_room(const DeviceInfo& device, const ArgumentPlan& argument);

}  // namespace clgauge
