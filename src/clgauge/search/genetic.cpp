#include <algorithm>

#include "clgauge/search/strategy.hpp"

namespace clgauge {
namespace {

/// Breeds from the fastest points so far. It has no generations, so no build waits for the last of one.
class Genetic : public Strategy {
 public:
  using Strategy::Strategy;

 private:
  static constexpr std::size_t population_size = 16;
  static constexpr double mutation_chance = 0.3;
  static constexpr int most_matings = 20;

  std::optional<SpaceIndex> propose() override {
    if (has_hints() || population_.size() < population_size) return initial_point();
    for (int mating = 0; mating < most_matings; ++mating) {
      auto child = parent();
      const auto& other = parent();
      for (std::size_t axis = 0; axis < child.size(); ++axis) {
        if (generator().below(2) == 0) child[axis] = other[axis];
      }
      auto valid = space().settled(std::move(child));
      if (!valid) continue;
      if (is_new(*valid) && generator().fraction() >= mutation_chance) return valid;
      if (auto mutant = random_neighbour(*valid)) return mutant;
    }
    return random_point();
  }

  /// The fastest of three.
  const SpaceIndex& parent() {
    const auto draw = [&] { return generator().below(population_.size()); };
    return population_[std::min({draw(), draw(), draw()})].point;
  }

  void learn(const Observation& observation) override {
    if (observation.cost == failed_cost) return;
    population_.insert(std::ranges::upper_bound(population_, observation.cost, {}, &Observation::cost),
                       observation);
    if (population_.size() > population_size) population_.pop_back();
  }

  /// Fastest first.
  std::vector<Observation> population_;
};

}  // namespace

std::unique_ptr<Strategy> make_genetic(const Strategy::Setup& setup) {
  return std::make_unique<Genetic>(setup);
}

}  // namespace clgauge
