#include "clgauge/simulate/module/requests.hpp"

#include <algorithm>

namespace clgauge::simulator {
namespace {

std::uint64_t interleaved_address(std::uint64_t address, std::uint32_t item) {
  // Oclgrind numbers a work-item's arrays from bit 32, and no array is near 1 MiB.
  const auto word = ((address >> 32U << 20U) + (address & 0xFFFFFU)) / word_bytes;
  return (std::uint64_t{item / warp_size} << 40U) + word * cache_line_bytes + item % warp_size * word_bytes;
}

}  // namespace

llvm::SmallVector<Request, 2> requests_of(std::span<const MemoryAccess> accesses, std::uint64_t widest) {
  llvm::SmallVector<Request, 2> requests;
  std::size_t next = 0;
  for (std::size_t i = 0; i < accesses.size(); ++i) {
    const auto& access = accesses[i];
    if (i == 0 || access.item != accesses[i - 1].item) next = 0;
    const bool is_private = access.space() == oclgrind::AddrSpacePrivate;
    const std::uint64_t piece = std::min<std::uint64_t>(access.size, is_private ? word_bytes : widest);
    for (std::uint64_t offset = 0; offset < access.size; offset += piece, ++next) {
      if (next == requests.size()) requests.push_back({access.space(), access.kind, piece});
      const auto address = access.address + offset;
      requests[next].addresses.push_back(is_private ? interleaved_address(address, access.item) : address);
    }
  }
  return requests;
}

Units units_of(const Request& request, std::uint64_t unit_bytes) {
  Units units;
  for (const auto address : request.addresses) {
    const auto first = address / unit_bytes;
    const auto count = (address % unit_bytes + request.size - 1) / unit_bytes + 1;
    for (auto unit = first; unit < first + count; ++unit) {
      if (units.empty() || units.back() != unit) units.push_back(unit);
    }
  }
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

std::size_t bank_passes(const Units& words) {
  std::array<std::size_t, 32> by_bank{};
  for (const auto word : words) ++by_bank[word % by_bank.size()];
  return std::ranges::max(by_bank);
}

}  // namespace clgauge::simulator
