#pragma once

#include <atomic>
#include <cstdint>
#include <random>

namespace clgauge::layer {

/// Chooses which of a site's launches are timed. Asking NVIDIA's driver for a launch's event costs 4 to 9 us,
/// and a launch without one costs nothing, even in a profiling queue.
class Sampling {
 public:
  /// How many launches the next one stands for, itself included; 0 if it need not be timed.
  std::uint32_t next(bool must_time) {
    // At random, so that no rhythm of the program's can hide from it.
    thread_local std::minstd_rand random(std::random_device{}());
    if (launches_++ < always_timed || must_time || latest_ns_ >= long_launch_ns || random() % one_in == 0)
      return skipped_.exchange(0) + 1;
    ++skipped_;
    return 0;
  }

  void tell(std::uint64_t duration_ns, std::uint64_t weight) {
    latest_ns_ = duration_ns;
    total_ns_ += duration_ns * weight;
  }
  std::uint64_t total_ns() const { return total_ns_; }

 private:
  static constexpr std::uint64_t always_timed = 100;
  static constexpr std::uint64_t long_launch_ns = 2'000'000;
  static constexpr unsigned one_in = 16;

  std::atomic<std::uint64_t> launches_{0};
  std::atomic<std::uint64_t> latest_ns_{0};
  std::atomic<std::uint64_t> total_ns_{0};
  std::atomic<std::uint32_t> skipped_{0};
};

}  // namespace clgauge::layer
