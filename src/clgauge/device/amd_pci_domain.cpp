#include "clgauge/device/amd_pci_domain.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>

#include "clgauge/text/strings.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

struct KfdGpu {
  unsigned location;
  unsigned domain;
};

/// In ROCm's order. A CPU's node has no SIMD, and one that a cgroup withholds cannot be read.
std::vector<KfdGpu> read_kfd_gpus(const std::filesystem::path& nodes) {
  std::vector<KfdGpu> gpus;
  std::error_code ignored;
  for (int node = 0; std::filesystem::exists(nodes / std::to_string(node), ignored); ++node) {
    std::ifstream file(nodes / std::to_string(node) / "properties");
    std::map<std::string, std::uint64_t> values;
    for (std::string name; file >> name;) file >> values[name];
    if (values["simd_count"] > 0)
      gpus.push_back({static_cast<unsigned>(values["location_id"]), static_cast<unsigned>(values["domain"])});
  }
  return gpus;
}

/// Those that a variable such as "2,0" picks, in its order. None if it names one in another way.
std::vector<KfdGpu> picked_by(const char* variable, const std::vector<KfdGpu>& gpus) {
  const char* const list = std::getenv(variable);
  if (list == nullptr || *list == '\0') return gpus;
  std::vector<KfdGpu> picked;
  for (const auto& word : split(list, ", ")) {
    const auto index = parse_number(word).value_or(-1);
    if (index < 0 || index >= static_cast<double>(gpus.size())) return {};
    picked.push_back(gpus[static_cast<std::size_t>(index)]);
  }
  return picked;
}

}  // namespace

std::optional<unsigned> amd_pci_domain(const std::vector<unsigned>& locations, std::size_t position,
                                       const std::filesystem::path& nodes) {
  const auto gpus = read_kfd_gpus(nodes);
  const auto visible = picked_by("GPU_DEVICE_ORDINAL", picked_by("ROCR_VISIBLE_DEVICES", gpus));
  if (std::ranges::equal(visible, locations, {}, &KfdGpu::location)) return visible.at(position).domain;

  const auto location = locations.at(position);
  std::set<unsigned> domains;
  for (const auto& gpu : gpus) {
    if (gpu.location == location) domains.insert(gpu.domain);
  }
  if (domains.size() > 1 || std::ranges::count(locations, location) > 1) return std::nullopt;
  return domains.empty() ? 0 : *domains.begin();
}

}  // namespace clgauge
