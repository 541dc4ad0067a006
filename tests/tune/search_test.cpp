#include <gmock/gmock.h>

#include <set>

#include "clgauge/core/generator.hpp"
#include "clgauge/tune/protocol.hpp"
#include "clgauge/tune/racing.hpp"
#include "clgauge/tune/strategy.hpp"

namespace clgauge {
namespace {

std::vector<std::string> proposals(const TuneOptions& options) {
  const auto workload = load_workloads(CLGAUGE_SOURCE_DIR "/examples/convolution/convolution.json").front();
  const CandidateSpace space(workload, workload.space().all(),
                             GroupLimits{.device_max_size = 64,
                                         .kernel_max_size = 64,
                                         .max_extent = {64, 64, 64},
                                         .preferred_multiple = 32});
  const auto strategy = choose_strategy(options)(space, options.seed);
  std::vector<std::string> asked;
  while (const auto candidate = strategy->ask()) asked.push_back(identity_of(*candidate));
  EXPECT_EQ(asked.size(), space.size());
  return asked;
}

TEST(Strategy, EachCoversTheSpaceOnceAndFollowsItsSeed) {
  const auto all = proposals({});
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), all.size());
  EXPECT_THAT(all, testing::IsSupersetOf({"ROWS=1 32x2", "ROWS=8 8x8"}));
  const auto shuffled = proposals({.strategy = "random", .seed = 1});
  EXPECT_THAT(shuffled, testing::UnorderedElementsAreArray(all));
  EXPECT_EQ(shuffled, proposals({.seed = 1, .max_evaluations = 5}));
  EXPECT_NE(shuffled, proposals({.strategy = "random", .seed = 2}));
}

TEST(Racing, PairsSeeASmallGapThroughLargeDrift) {
  Generator random(5);
  Measurement winner;
  Measurement same;
  Measurement slower;
  for (int round = 0; round < 60; ++round) {
    const double drift = 1000 * (1 + random.fraction());
    const auto sample = [&](double cost) {
      return Nanoseconds(cost * drift * (1 + 0.02 * random.fraction()));
    };
    winner.samples.push_back(sample(1));
    same.samples.push_back(sample(1));
    slower.samples.push_back(sample(1.02));
  }
  EXPECT_TRUE(is_tied(winner, same));
  EXPECT_FALSE(is_tied(winner, slower));
}

}  // namespace
}  // namespace clgauge
