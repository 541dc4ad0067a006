#pragma once

#include "clgauge/simulate/module/observer.hpp"

namespace clgauge::simulator {

/// A time in cycles, and in trips to the second cache or beyond, whose length only the cost model knows.
struct Delay {
  double cycles = 0;
  double misses = 0;

  Delay operator+(const Delay& other) const { return {cycles + other.cycles, misses + other.misses}; }
  Delay operator-(const Delay& other) const { return {cycles - other.cycles, misses - other.misses}; }
  bool operator<(const Delay& other) const {
    constexpr double usual_miss_cycles = 400;
    return cycles + misses * usual_miss_cycles < other.cycles + other.misses * usual_miss_cycles;
  }
};

/// How long one warp would take with the GPU to itself. An operation starts when its operands are ready, as
/// if the compiler had put everything in the best order. It cannot look past a barrier or a branch.
class WarpClock {
 public:
  explicit WarpClock(const KernelCode& code)
      : code_(&code), ready_(code.operations.size()), rounds_(code.loops.size()) {}

  struct Timing {
    /// The cycles for which the warp can start nothing else.
    double busy = 0;
    /// Until the result is ready.
    Delay latency;
    bool reads_global = false;
    bool writes_global = false;
  };
  /// These return by how much the warp's end moved.
  Delay execute(const WarpStep& step, const Timing& timing);
  Delay wait_until(const Delay& time);

  const Delay& end() const { return end_; }

 private:
  Delay operands_ready(const WarpStep& step) const;
  /// Not one that unrolling removes.
  bool is_real_branch(const Operation& operation);
  Delay extend_to(const Delay& time);

  const KernelCode* code_;
  std::vector<Delay> ready_;
  /// By loop.
  std::vector<std::uint32_t> rounds_;
  Delay earliest_start_;
  Delay last_start_;
  /// A load cannot pass a store, since the compiler does not know that they are apart.
  Delay last_store_;
  /// The registers allow only so many loads to be under way.
  std::array<Delay, 16> recent_misses_{};
  std::size_t misses_ = 0;
  Delay end_;
};

}  // namespace clgauge::simulator
