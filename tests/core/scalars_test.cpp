#include "clgauge/core/scalars.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "clgauge/core/error.hpp"
#include "clgauge/core/random.hpp"

namespace clgauge {
namespace {

TEST(Half, EveryValueSurvivesARoundTrip) {
  for (unsigned bits = 0; bits <= 0xFFFF; ++bits) {
    const auto value = static_cast<double>(std::bit_cast<Half>(static_cast<std::uint16_t>(bits)));
    if (std::isnan(value)) continue;
    ASSERT_EQ(std::bit_cast<std::uint16_t>(Half(value)), bits);
  }
}

TEST(Half, RoundsToEvenAndOverflows) {
  EXPECT_EQ(static_cast<double>(Half(2049.0)), 2048);
  EXPECT_EQ(static_cast<double>(Half(2051.0)), 2052);
  EXPECT_EQ(static_cast<double>(Half(65519.0)), 65504);
  EXPECT_EQ(static_cast<double>(Half(0x1p-24)), 0x1p-24);
  EXPECT_TRUE(std::isinf(static_cast<double>(Half(65520.0))));
}

TEST(RandomFill, FollowsTheSeedAndTheRange) {
  const auto draw = [](std::uint64_t seed) {
    std::vector<std::int8_t> values(1000);
    fill_random(std::as_writable_bytes(std::span(values)), ScalarType::i8, seed, ValueRange{-3, 4});
    return values;
  };
  EXPECT_EQ(draw(1), draw(1));
  EXPECT_NE(draw(1), draw(2));
  EXPECT_EQ(std::ranges::min(draw(1)), -3);
  EXPECT_EQ(std::ranges::max(draw(1)), 3);
  Bytes bytes(8);
  EXPECT_THROW(fill_random(bytes, ScalarType::u8, 0, ValueRange{0, 257}), InputError);
}

}  // namespace
}  // namespace clgauge
