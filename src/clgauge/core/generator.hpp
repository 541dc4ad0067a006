#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace clgauge {

/// SplitMix64. The standard distributions differ between libraries, and a seed must mean the same everywhere.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : state_(mix(seed)) {}

  std::uint64_t operator()() { return mix(state_ += 0x9E3779B97F4A7C15); }
  /// In [0, bound).
  std::uint64_t below(std::uint64_t bound) { return (*this)() % bound; }
  /// In [0, 1).
  double fraction() { return static_cast<double>((*this)() >> 11U) * 0x1p-53; }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (auto left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace clgauge
