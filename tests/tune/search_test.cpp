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

TEST(Racing, RoundsSeeThroughDrift) {
  // The straggler leaves after 6 rounds, and the machine then gets four times slower.
  const std::vector<std::pair<double, int>> costs_and_rounds{{2, 6}, {1.02, 60}, {1, 60}, {1, 60}};
  Generator random(5);
  std::vector<Outcome> finalists(costs_and_rounds.size());
  for (int round = 0; round < 60; ++round) {
    const double drift = (round < 6 ? 1000 : 4000) * (1 + 0.01 * random.fraction());
    for (std::size_t i = 0; i < finalists.size(); ++i) {
      const auto [cost, rounds] = costs_and_rounds[i];
      auto& result = finalists[i].trial.measurement;
      if (round < rounds)
        result.samples.push_back(result.median = Nanoseconds(cost * drift * (1 + 0.004 * random.fraction())));
    }
  }
  rank_by_rounds(finalists);
  const auto is = [](double vs_best, bool tied) {
    return testing::Field(&Outcome::trial, testing::AllOf(testing::Field(&TuningTrial::vs_best,
                                                                         testing::DoubleNear(vs_best, 0.005)),
                                                          testing::Field(&TuningTrial::tied, tied)));
  };
  EXPECT_THAT(finalists, testing::ElementsAre(is(1, false), is(1, true), is(1.02, false), is(2, false)));
}

}  // namespace
}  // namespace clgauge
