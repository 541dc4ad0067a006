#include "clgauge/measure/measure.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "clgauge/measure/verify.hpp"
#include "support/device.hpp"

namespace clgauge {
namespace {

using namespace std::chrono_literals;
using test::session;

constexpr MeasureOptions eight_samples{.min_warm_up = {}, .min_samples = 8, .max_samples = 8};

Trial host_trial(std::function<void()> work) {
  return {.run = [work = std::move(work)] {
    work();
    return Commands();
  }};
}

TEST(Measure, RestoresInputsBeforeEveryRun) {
  const Buffer<float> x(session(), std::vector{1.F, 2.F});
  const Buffer<float> y(session(), std::vector{10.F, 20.F});
  const auto launch = Kernel(session(), test::saxpy_source(), "saxpy").args(y, x, 1.F, 2U).over(2);
  const auto result = measure(launch, expect(y, std::vector{11.F, 22.F}), eight_samples);
  EXPECT_THAT(y.to_vector(), testing::ElementsAre(11, 22));
  EXPECT_TRUE(result.verified);
  EXPECT_EQ(result.samples.size(), 8U);
  EXPECT_TRUE(result.minimum <= result.low && result.low <= result.median && result.median <= result.high);
  const bool has_clock = session().info().platform != "rusticl";
  EXPECT_EQ(result.clock, has_clock ? Clock::device : Clock::host);
  EXPECT_EQ(result.median < result.host_median, has_clock);
}

TEST(Measure, StaleOutputCannotPass) {
  const Buffer<float> y(session(), std::vector{1.F, 2.F});
  const auto does_nothing = Kernel(session(), test::saxpy_source(), "saxpy").args(out(y), y, 1.F, 0U).over(2);
  const auto result = measure(does_nothing, expect(y, std::vector{1.F, 2.F}), eight_samples);
  EXPECT_EQ(result.status, Status::wrong_result);
  EXPECT_THAT(result.message, testing::HasSubstr("nan"));
  EXPECT_TRUE(result.samples.empty());
}

TEST(Measure, StepsComeInOrder) {
  std::string steps;
  auto trial = host_trial([&] { steps += 'R'; });
  trial.poison = [&] { steps += 'p'; };
  trial.reset = [&] { steps += 'r'; };
  trial.verify = [&] {
    steps += 'v';
    return Check();
  };
  measure(session(), trial, eight_samples);
  EXPECT_THAT(steps.substr(0, 40), testing::MatchesRegex("prRv(rR)+"));
}

TEST(Measure, TheResetIsNotTimedAndAShortRunIsFlagged) {
  auto trial = host_trial([] {});
  trial.reset = [] { std::this_thread::sleep_for(5ms); };
  const auto result = measure(session(), trial, eight_samples);
  EXPECT_LT(result.minimum, 5ms);
  EXPECT_EQ(result.clock, Clock::host);
  EXPECT_FALSE(result.verified);
  EXPECT_THAT(result.warnings, testing::ElementsAre(testing::HasSubstr("too short")));
}

TEST(Measure, WarmUpOutlastsARamp) {
  auto ramp = 160ms;
  auto options = eight_samples;
  options.max_time = 60s;
  int runs = 0;
  const auto slow_at_first = [&] {
    std::this_thread::sleep_for(ramp);
    ramp = ramp > 20ms ? ramp / 2 : 0ms;
    ++runs;
  };
  const auto result = measure(session(), host_trial(slow_at_first), options);
  EXPECT_GE(runs - std::ssize(result.samples), 5);
}

TEST(Measure, StopsAtThePrecisionOrElseTheBudget) {
  const auto sleeper = host_trial([] { std::this_thread::sleep_for(1ms); });
  const MeasureOptions loose{.min_warm_up = {}, .min_time = {}, .precision = 1e3, .max_time = 60s};
  EXPECT_EQ(measure(session(), sleeper, loose).samples.size(), 10U);
  const MeasureOptions unreachable{.min_warm_up = {}, .precision = 0, .max_time = 40ms};
  EXPECT_LE(measure(session(), sleeper, unreachable).samples.size(), 41U);
}

}  // namespace
}  // namespace clgauge
