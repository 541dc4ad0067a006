#include "clgauge/device/amd_pci_domain.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "support/scratch.hpp"

namespace clgauge {
namespace {

/// Starts with the node of a CPU, as Linux does.
class AmdPciDomain : public testing::Test {
 public:
  static constexpr unsigned bus_2 = 0x200;
  static constexpr unsigned bus_c1 = 0xC100;

  AmdPciDomain() { add_node(0, 0, 0); }
  void SetUp() override { TearDown(); }
  void TearDown() override {
    ::unsetenv("ROCR_VISIBLE_DEVICES");
    ::unsetenv("GPU_DEVICE_ORDINAL");
  }

  void add_gpus(unsigned location, std::initializer_list<unsigned> domains) {
    for (const auto domain : domains) add_node(912, location, domain);
  }
  std::filesystem::path add_unreadable_node() {
    auto node = nodes_.path() / std::to_string(count_++);
    std::filesystem::create_directory(node);
    return node;
  }
  std::optional<unsigned> domain_of(const std::vector<unsigned>& locations, std::size_t position) const {
    return amd_pci_domain(locations, position, nodes_.path());
  }

 private:
  void add_node(unsigned simds, unsigned location, unsigned domain) {
    nodes_.write(add_unreadable_node().filename() / "properties",
                 fmt::format("simd_count {}\nlocation_id {}\ndomain {}\nunique_id 18446744073709551615\n",
                             simds, location, domain));
  }

  test::Scratch nodes_;
  int count_ = 0;
};

TEST_F(AmdPciDomain, TellsApartFourGpusAtOneLocation) {
  add_gpus(bus_2, {0, 1, 3, 2});
  const std::vector locations(4, bus_2);
  EXPECT_EQ(domain_of(locations, 0), 0U);
  EXPECT_EQ(domain_of(locations, 2), 3U);
  EXPECT_EQ(domain_of(locations, 3), 2U);
}

TEST_F(AmdPciDomain, FollowsTheVariablesThatHideDevices) {
  add_gpus(bus_2, {4, 5, 6, 7});
  ::setenv("ROCR_VISIBLE_DEVICES", "3,1", 1);
  EXPECT_EQ(domain_of({bus_2, bus_2}, 0), 7U);
  ::setenv("GPU_DEVICE_ORDINAL", "1", 1);
  EXPECT_EQ(domain_of({bus_2}, 0), 5U);
}

TEST_F(AmdPciDomain, PassesOverAGpuThatACgroupWithholds) {
  add_unreadable_node();
  add_gpus(bus_2, {1, 2});
  EXPECT_EQ(domain_of({bus_2, bus_2}, 0), 1U);
}

TEST_F(AmdPciDomain, IsUnknownOnlyWhereItCouldBeSeveral) {
  add_gpus(bus_2, {0, 1});
  add_gpus(bus_c1, {9});
  ::setenv("ROCR_VISIBLE_DEVICES", "GPU-4f2a,GPU-77b0", 1);
  EXPECT_EQ(domain_of({bus_2, bus_c1}, 0), std::nullopt);
  EXPECT_EQ(domain_of({bus_2, bus_c1}, 1), 9U);
}

TEST_F(AmdPciDomain, WithoutTheKernelsListOnlyALoneDeviceIsInTheFirst) {
  EXPECT_EQ(domain_of({bus_2, bus_c1}, 1), 0U);
  EXPECT_EQ(domain_of({bus_2, bus_2}, 1), std::nullopt);
}

}  // namespace
}  // namespace clgauge
