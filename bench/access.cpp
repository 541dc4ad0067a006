#include "bench/access.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace clgauge::bench {

std::size_t Access::elements(std::size_t count, std::size_t cut) const {
  return std::max(count / cut, elements_per_item() * local);
}

std::string Access::options() const {
  return fmt::format("-DLANES={} -DLOADS={} -DROUNDS={}{}", lanes, loads, rounds,
                     streaming ? " -DSTREAMING" : "");
}

Launch Access::over_elements(const Launch& launch, std::size_t count) const {
  return launch.over(count / elements_per_item()).local(local);
}

Access cpu_access(const DeviceInfo& device, std::size_t streams, bool streaming) {
  const auto lanes = register_lanes(device, sizeof(float));
  return {lanes, streams, 1, 64 * kibibyte / sizeof(float) / lanes, streaming};
}

std::vector<Variant> access_variants(const DeviceInfo& device, std::vector<Access> accesses,
                                     std::size_t count,
                                     const std::function<Task(const Access&, std::size_t cut)>& prepare) {
  std::vector<Variant> variants;
  for (auto& access : accesses) {
    access.local = group_size(device, access.local);
    for (auto* const factor : {&access.rounds, &access.local, &access.loads}) {
      while (*factor > 1 && access.elements_per_item() * access.local > count) *factor /= 2;
    }
    const auto name = fmt::format("{} B x {}, local {}{}", access.lanes * sizeof(float), access.loads,
                                  access.local, access.streaming ? ", streaming stores" : "");
    if (std::ranges::count(variants, name, &Variant::name) > 0) continue;
    variants.push_back({name, [access, prepare](std::size_t cut) { return prepare(access, cut); }});
  }
  return variants;
}

Task tallied_task(const Fixture& fixture,
                  const std::function<Launch(const Buffer<cl_uint>&, cl_uint)>& launch_with,
                  std::size_t bytes, std::function<cl_uint()> expected_total) {
  const Buffer<cl_uint> totals(fixture.session(), std::vector<cl_uint>(1024));
  const auto verify = [totals, complete = launch_with(totals, 0), expected = std::move(expected_total)] {
    totals.fill(0);
    complete.enqueue();
    const auto parts = totals.to_vector();
    const auto total = std::accumulate(parts.begin(), parts.end(), cl_uint{0});
    const auto wanted = expected();
    return total == wanted ? Check()
                           : Check::wrong(fmt::format("what was read adds up to {}, not {}", total, wanted));
  };
  return {launch_with(totals, 0xFFFFF), {.bytes = static_cast<double>(bytes)}, verify};
}

}  // namespace clgauge::bench
