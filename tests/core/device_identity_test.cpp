#include "clgauge/device/device_identity.hpp"

#include <gmock/gmock.h>

namespace clgauge {
namespace {

constexpr std::uint64_t mib = 1U << 20U;

DeviceIdentity radeon() { return {"gfx1100", "RX 7900 XTX", 48, 24'576 * mib, "AMD APP", "3602"}; }

template <class Fact>
DeviceIdentity radeon_with(Fact DeviceIdentity::*fact, std::type_identity_t<Fact> value) {
  auto device = radeon();
  device.*fact = std::move(value);
  return device;
}

TEST(DeviceIdentity, EachFactIsNamedWithBothValues) {
  const auto phrase = [](const DeviceIdentity& there) { return compare_devices(there, radeon()).phrase(); };
  EXPECT_EQ(phrase(radeon()), "");
  EXPECT_EQ(phrase(radeon_with(&DeviceIdentity::board_name, "W7900")),
            "on another board (the board is W7900 there, and RX 7900 XTX here)");
  EXPECT_EQ(phrase(radeon_with(&DeviceIdentity::compute_units, 42)),
            "on another board (the number of compute units is 42 there, and 48 here)");
  EXPECT_EQ(phrase(radeon_with(&DeviceIdentity::memory_bytes, 20'480 * mib)),
            "on another board (the device's memory is 20 GiB there, and 24 GiB here)");
  EXPECT_EQ(phrase(radeon_with(&DeviceIdentity::driver, "3581")),
            "with another driver (the driver is 3581 there, and 3602 here)");
  EXPECT_EQ(phrase(radeon_with(&DeviceIdentity::platform, "PoCL")),
            "with another driver (the platform is PoCL there, and AMD APP here)");
  EXPECT_EQ(phrase({.name = "H100", .compute_units = 132}),
            "on another device (the device is H100 there, and gfx1100 (RX 7900 XTX) here)");
}

TEST(DeviceIdentity, AnotherBoardOutweighsAnotherDriver) {
  auto other = radeon_with(&DeviceIdentity::compute_units, 42);
  other.driver = "3581";
  EXPECT_EQ(compare_devices(other, radeon()).match, DeviceMatch::other_board);
  EXPECT_EQ(compare_devices(other, radeon()).differences.size(), 2);
}

TEST(DeviceIdentity, MemoryThatARebootOrEccTakesIsNoDifference) {
  for (const auto bytes : {24'576 * mib - 4096, 23'040 * mib})
    EXPECT_TRUE(compare_devices(radeon_with(&DeviceIdentity::memory_bytes, bytes), radeon()).is_same());
}

TEST(DeviceIdentity, AFactThatIsNotKnownMatchesButANameMust) {
  EXPECT_TRUE(compare_devices({.name = "gfx1100"}, radeon()).is_same());
  EXPECT_TRUE(compare_devices(radeon(), {.name = "gfx1100"}).is_same());
  EXPECT_FALSE(compare_devices({}, radeon()).is_same_name());
}

TEST(DeviceIdentity, ALabelSaysOnlyWhatTellsBoardsApart) {
  EXPECT_EQ(radeon().label_among({radeon(), radeon_with(&DeviceIdentity::board_name, "W7900")}),
            "gfx1100 (RX 7900 XTX)");
  EXPECT_EQ(radeon().label_among({radeon_with(&DeviceIdentity::compute_units, 42)}),
            "gfx1100 (RX 7900 XTX), 48 compute units, 24 GiB");
}

}  // namespace
}  // namespace clgauge
