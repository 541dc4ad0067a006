#include <gmock/gmock.h>

#include <algorithm>
#include <deque>

#include "clgauge/search/strategy.hpp"

namespace clgauge {
namespace {

/// Five sizes from 1 to 128, less a constraint, and a word: 86,016 points.
const ListedSpace& valley_space() {
  static const auto space = [] {
    std::vector<Axis> axes(5, {1, 2, 4, 8, 16, 32, 64, 128});
    axes.push_back({"rows", "columns", "tiles"});
    std::vector<SpaceIndex> points;
    for (std::uint32_t i = 0; i < 3U << 15U; ++i) {
      const SpaceIndex point{i % 8, i / 8 % 8, i / 64 % 8, i / 512 % 8, i / 4096 % 8, i >> 15U};
      if (point[0] != point[1]) points.push_back(point);
    }
    return ListedSpace({"a", "b", "c", "d", "e", "layout"}, axes, points);
  }();
  return space;
}

const SpaceIndex valley_floor{5, 2, 3, 6, 0, 1};

/// 1 at the floor. The first two sizes trade off, the fifth is idle, and three points in eight fail.
double valley_cost(const SpaceIndex& point) {
  if (point[2] >= 5) return failed_cost;
  const auto off = [&](std::size_t axis) { return static_cast<double>(point[axis]) - valley_floor[axis]; };
  return (1 + 0.3 * std::abs(off(0) + off(1)) + 0.1 * std::abs(off(0))) * (1 + 0.2 * std::abs(off(2))) *
         (1 + 0.05 * off(3) * off(3)) * (off(5) == 0 ? 1 : 1.4);
}

struct Conditions {
  std::string strategy = "model";
  std::size_t budget = 120;
  int seeds = 5;
  std::size_t in_flight = 1;
  double noise = 0;
  std::vector<SpaceIndex> hints{};
};

struct Record {
  /// The floor's cost over the best that was tried.
  double quality = 0;
  double share_of_failures = 0;
};

Record mean_over_seeds(const Conditions& conditions) {
  const int seeds = conditions.seeds;
  Record mean;
  for (int seed = 0; seed < seeds; ++seed) {
    const auto strategy = choose_strategy(conditions.strategy, false)
                              .second({valley_space(), static_cast<std::uint64_t>(seed), conditions.hints});
    Generator jitter(seed);
    std::deque<SpaceIndex> in_flight;
    std::set<SpaceIndex> asked;
    std::vector<double> costs;
    while (costs.size() < conditions.budget) {
      while (in_flight.size() < conditions.in_flight)
        EXPECT_TRUE(asked.insert(in_flight.emplace_back(strategy->ask().value())).second);
      costs.push_back(valley_cost(in_flight.front()));
      strategy->tell({in_flight.front(), costs.back() * (1 + conditions.noise * jitter.fraction())});
      in_flight.pop_front();
    }
    mean.quality += 1 / std::ranges::min(costs) / seeds;
    mean.share_of_failures += static_cast<double>(std::ranges::count(costs, failed_cost)) /
                              static_cast<double>(costs.size()) / seeds;
  }
  return mean;
}

TEST(Strategy, TheModelBeatsChanceAndLearnsWhatFails) {
  const auto by_model = mean_over_seeds({});
  const auto by_chance = mean_over_seeds({.strategy = "random"});
  EXPECT_GT(by_model.quality, by_chance.quality + 0.15);
  EXPECT_LT(by_model.share_of_failures, by_chance.share_of_failures / 2);
}

TEST(Strategy, TheModelCopesWithNoiseAndBatches) {
  const double by_chance = mean_over_seeds({.strategy = "random"}).quality;
  EXPECT_GT(mean_over_seeds({.in_flight = 8, .noise = 0.2}).quality, by_chance + 0.1);
}

TEST(Strategy, TheOthersBeatChance) {
  const double by_chance = mean_over_seeds({.strategy = "random", .budget = 300, .seeds = 30}).quality;
  for (const auto* const name : {"genetic", "annealing"})
    EXPECT_GT(mean_over_seeds({.strategy = name, .budget = 300, .seeds = 30, .in_flight = 3}).quality,
              by_chance + 0.05)
        << name;
}

TEST(Strategy, HintsGoFirst) {
  for (const auto* const name : {"random", "model", "genetic", "annealing"})
    EXPECT_DOUBLE_EQ(mean_over_seeds({.strategy = name, .budget = 1, .hints = {valley_floor}}).quality, 1)
        << name;
}

TEST(Strategy, ALongSearchKeepsItsLeadersInMind) {
  const auto strategy = choose_strategy("model", false).second({valley_space()});
  strategy->tell({valley_floor, 1});
  Generator generator(1);
  for (int i = 0; i < 2000; ++i) {
    const auto point = valley_space().sample(generator);
    strategy->tell({point, valley_cost(point)});
  }
  EXPECT_LT(valley_cost(strategy->ask().value()), 1.3);
}

}  // namespace
}  // namespace clgauge
