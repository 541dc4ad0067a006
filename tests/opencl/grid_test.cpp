#include "clgauge/opencl/grid.hpp"

#include <gmock/gmock.h>

#include "clgauge/core/generator.hpp"
#include "clgauge/opencl/kernel.hpp"
#include "support/device.hpp"

namespace clgauge {
namespace {

const GroupLimits gpu_limits{.device_max_size = 1024,
                             .kernel_max_size = 256,
                             .max_extent = {1024, 1024, 64},
                             .preferred_multiple = 32,
                             .compute_units = 1,
                             .local_memory_bytes = 49152};

/// The specification's rules, written apart from the code under test.
bool is_legal_launch(const Extent& items, const Extent& global, const Extent& local,
                     const GroupLimits& limits, Padding padding) {
  const bool is_required = !limits.required.empty();
  bool legal =
      local.dimensions() == items.dimensions() && (is_required || local.total() <= limits.device_max_size) &&
      limits.local_bytes_per_group + limits.local_bytes_per_item * local.total() <= limits.local_memory_bytes;
  for (std::size_t d = 0; d < 3; ++d) {
    legal = legal && local[d] >= 1 && global[d] % local[d] == 0 && global[d] >= items[d] &&
            global[d] - items[d] < (padding == Padding::allowed ? local[d] : 1) &&
            (is_required ? local[d] == limits.required[d] : local[d] <= limits.max_extent.at(d));
  }
  return legal;
}

Extent random_extent(Generator& random, std::size_t dimensions, std::size_t most) {
  std::vector<std::size_t> sizes(dimensions);
  for (auto& size : sizes)
    size = 1 + random.below(random.below(2) == 0 ? most : std::min<std::size_t>(most, 70));
  return Extent::from(sizes);
}

GroupLimits random_limits(Generator& random, std::size_t dimensions) {
  GroupLimits limits;
  limits.device_max_size = 1 + random.below(1024);
  limits.kernel_max_size = 1 + random.below(limits.device_max_size);
  for (auto& most : limits.max_extent) most = 1 + random.below(limits.device_max_size);
  limits.preferred_multiple = 1 + random.below(64);
  limits.compute_units = 1 + random.below(140);
  limits.local_memory_bytes = 32768;
  limits.local_bytes_per_group = random.below(3) == 0 ? random.below(34000) : 0;
  limits.local_bytes_per_item = random.below(3) == 0 ? random.below(900) : 0;
  if (random.below(6) == 0) limits.required = random_extent(random, dimensions, 8);
  return limits;
}

TEST(GridProperty, EveryResultIsLegalAndOneIsFoundIfAnyExists) {
  Generator random(7);
  for (int round = 0; round < 2000; ++round) {
    const auto items = random_extent(random, 1 + random.below(3), 100'000);
    const auto limits = random_limits(random, items.dimensions());
    const auto padding = random.below(2) == 0 ? Padding::allowed : Padding::forbidden;
    SCOPED_TRACE(round);
    const auto candidates = local_size_candidates(items, limits, padding);
    for (const auto& local : candidates)
      ASSERT_TRUE(is_legal_launch(items, padded(items, local), local, limits, padding));

    const auto least =
        limits.required.empty() ? random_extent(random, items.dimensions(), 1) : limits.required;
    if (!is_legal_launch(items, padded(items, least), least, limits, padding)) {
      ASSERT_THROW(choose_grid(items, limits, padding), GridError);
      continue;
    }
    const auto grid = choose_grid(items, limits, padding);
    ASSERT_TRUE(is_legal_launch(items, grid.global, grid.local, limits, padding));
    ASSERT_TRUE(grid.local.total() <= limits.kernel_max_size || !limits.required.empty());
    ASSERT_THAT(candidates, testing::Contains(grid.local));
  }
}

TEST(GridProperty, TheDriverAgrees) {
  const Kernel count(test::session(), Source::from_text(R"(kernel void count(global uint* n, uint4 size) {
    if (get_global_id(0) < size.x && get_global_id(1) < size.y && get_global_id(2) < size.z) atomic_inc(n);
  })"),
                     "count");
  Generator random(3);
  for (std::size_t round = 0; round < 6; ++round) {
    const auto items = random_extent(random, 1 + round % 3, 130);
    const Buffer<cl_uint> total(test::session(), std::vector<cl_uint>{0});
    const cl_uint4 size{
        {static_cast<cl_uint>(items[0]), static_cast<cl_uint>(items[1]), static_cast<cl_uint>(items[2]), 0}};
    count.args(total, size).over(items).pad(round < 3 ? Padding::allowed : Padding::forbidden).enqueue();
    EXPECT_EQ(total.to_vector().front(), items.total());
  }
}

TEST(Grid, AwkwardSizesArePaddedOrWarnedOf) {
  for (const std::size_t items : {1021U, 513U}) {
    const auto with_padding = choose_grid(items, gpu_limits, Padding::allowed);
    EXPECT_EQ(with_padding.local[0] % 32, 0U);
    EXPECT_GE(with_padding.local[0], 64U);
    EXPECT_LT(with_padding.global[0], items * 5 / 4);
    EXPECT_EQ(with_padding.warning, "");
  }
  EXPECT_THAT(choose_grid(1021, gpu_limits, Padding::forbidden).warning,
              testing::HasSubstr("allow padding to get 256"));
  const auto friendly = choose_grid({1024, 1024}, gpu_limits, Padding::forbidden);
  EXPECT_EQ(friendly.local, Extent(32, 8));
  EXPECT_EQ(friendly.warning, "");
}

TEST(Grid, CandidatesGoPastPowersOfTwoAndTheStatedLimit) {
  EXPECT_THAT(local_size_candidates(1 << 20, gpu_limits, Padding::allowed),
              testing::IsSupersetOf({Extent(32), Extent(96), Extent(160), Extent(1024)}));
  EXPECT_THAT(local_size_candidates(1000, gpu_limits, Padding::forbidden), testing::Contains(Extent(250)));
}

TEST(Grid, UnequalGroupsAreUsedOnlyWhereTheyAreGivenOrRequired) {
  auto limits = gpu_limits;
  limits.non_uniform = true;
  EXPECT_EQ(make_grid(1000, Extent(64), limits, Padding::forbidden).global, Extent(1000));
  EXPECT_EQ(make_grid(1000, Extent(64), limits, Padding::allowed).global, Extent(1024));
  EXPECT_EQ(1000 % choose_grid(1000, limits, Padding::forbidden).local[0], 0U);
  limits.required = 64;
  const auto required = choose_grid(1000, limits, Padding::forbidden);
  EXPECT_EQ(std::pair(required.global, required.local), std::pair(Extent(1000), Extent(64)));
}

TEST(Grid, Rounding) {
  EXPECT_EQ(round_up(1021, 64), 1024U);
  EXPECT_EQ(round_up(1024, 64), 1024U);
  EXPECT_EQ(next_power_of_two(513), 1024U);
  EXPECT_EQ(next_power_of_two(512), 512U);
}

}  // namespace
}  // namespace clgauge
