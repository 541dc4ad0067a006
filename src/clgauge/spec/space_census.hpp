#pragma once

#include <deque>

#include "clgauge/spec/space_walk.hpp"

namespace clgauge {

/// Past this, a double no longer holds every whole number.
inline constexpr double largest_exact_count = 0x1p53;

/// Counts and samples a space without building the product. Each factor is listed if that is quick, and
/// otherwise estimated from random descents.
class SpaceCensus {
 public:
  /// Takes a few times `steps`. Throws like SearchSpace::first().
  explicit SpaceCensus(const SearchSpace& space, std::uint64_t steps = quick_search_steps);

  double count() const { return count_; }
  bool is_exact() const { return is_exact_; }
  /// "4362", or "about 3.1e+11".
  std::string count_in_words() const;
  /// A valid point. All are equally likely where every factor is listed, and otherwise roughly so.
  SpaceIndex sample(Generator& generator) const;

 private:
  struct Part {
    explicit Part(SearchSpace::Factor whole) : factor(std::move(whole)), walk(factor.space) {}

    SearchSpace::Factor factor;
    mutable SpaceWalk walk;
    /// Valid points, end to end: all of them if `is_listed`.
    std::vector<std::uint32_t> members;
    bool is_listed = false;
  };

  static double take_count(Part& part, std::uint64_t steps);

  std::size_t dimensions_;
  /// A walk points into its part, which therefore must not move.
  std::deque<Part> parts_;
  double count_ = 1;
  bool is_exact_ = true;
};

}  // namespace clgauge
