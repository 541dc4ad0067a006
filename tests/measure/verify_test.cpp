#include "clgauge/measure/verify.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "support/device.hpp"

namespace clgauge {
namespace {

template <class T>
Check hold(const std::vector<T>& actual, const std::vector<T>& expected, Tolerance tolerance = {}) {
  return compare_elements(std::as_bytes(std::span(actual)), std::as_bytes(std::span(expected)),
                          *element_type_of<T>(), tolerance);
}

TEST(Verify, NanNeverPassesAndInfinityOnlyAsItself) {
  const Tolerance lax{1e9, 1e9};
  for (const std::size_t count : {1U, 1024U}) {
    const auto all = [&](float value) { return std::vector(count, value); };
    EXPECT_FALSE(hold(all(NAN), all(1), lax).passed());
    EXPECT_FALSE(hold(all(NAN), all(NAN), lax).passed());
    EXPECT_FALSE(hold(all(1), all(INFINITY), lax).passed());
    EXPECT_FALSE(hold(all(-INFINITY), all(INFINITY), lax).passed());
    EXPECT_TRUE(hold(all(INFINITY), all(INFINITY)).passed());
  }
}

TEST(Verify, DefaultsFollowTheTypeAndTheScale) {
  EXPECT_TRUE(hold<float>({1.00001F}, {1}).passed());
  EXPECT_FALSE(hold<double>({1.00001}, {1}).passed());
  EXPECT_FALSE(hold<float>({0, 0}, {1e-20F, 2e-20F}).passed());
  EXPECT_TRUE(hold<float>({1e-6F, 5, 5}, {0, 5, 5}).passed());
  EXPECT_FALSE(hold<float>({1e30F, 1, 2}, {1e30F, 1, 1}).passed());
}

TEST(Verify, IntegersAreExactAtAnySize) {
  EXPECT_FALSE(hold<cl_ulong>({(1UL << 63U) + 1}, {1UL << 63U}, {.rtol = 0.1}).passed());
  EXPECT_TRUE(hold<cl_char>({-1}, {0}, {.atol = 1}).passed());
  EXPECT_FALSE(hold<cl_char>({-128}, {127}, {.atol = 1}).passed());
}

TEST(Verify, FindsOneWrongElementAnywhereInALargeBuffer) {
  const Buffer<int> buffer(test::session(), 2'500'000);
  const auto verify = expect(buffer, [](std::size_t) { return 7; });
  for (const std::size_t index : {0U, 1'048'576U, 2'499'999U}) {
    buffer.fill(7);
    EXPECT_TRUE(verify().passed());
    buffer.write(std::vector{8}, index);
    EXPECT_THAT(verify().message, testing::StartsWith("output[" + std::to_string(index) + "] is 8, not 7"));
  }
}

}  // namespace
}  // namespace clgauge
