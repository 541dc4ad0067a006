#include "clgauge/search/strategy.hpp"

namespace clgauge {
namespace {

/// Moves to a neighbour that is faster, or by chance to a slower one. A budget may be in time, so it cools in
/// cycles of a fixed length, and starts each from the best point so far.
class Annealing : public Strategy {
 public:
  using Strategy::Strategy;

 private:
  static constexpr std::size_t initial_points = 8;
  static constexpr std::size_t cycle = 50;
  /// In the logarithm of the time: at first, a step to 1.2 times the time is taken once in e tries.
  static constexpr double hottest = 0.2;
  static constexpr double cooling = 0.9;

  std::optional<SpaceIndex> propose() override {
    if (has_hints() || told_ < initial_points || best_.cost == failed_cost) return initial_point();
    if (auto near = random_neighbour(current_.point)) return near;
    current_.cost = failed_cost;  // A dead end: the next result is taken, whatever it is.
    return random_point();
  }

  void learn(const Observation& observation) override {
    if (observation.cost < best_.cost) best_ = observation;
    const double temperature = hottest * std::pow(cooling, ++told_ % cycle);
    if (told_ <= initial_points || told_ % cycle == 0) {
      current_ = best_;
    } else if (observation.cost < current_.cost * std::pow(1 - generator().fraction(), -temperature)) {
      current_ = observation;
    }
  }

  Observation current_;
  Observation best_;
  std::size_t told_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_annealing(const Strategy::Setup& setup) {
  return std::make_unique<Annealing>(setup);
}

}  // namespace clgauge
