#include "clgauge/simulate/module/memory_counter.hpp"

#include <algorithm>

namespace clgauge::simulator {
namespace {

constexpr std::uint64_t sectors_per_line = cache_line_bytes / sector_bytes;
/// So many neighbouring bytes belong to one slice of the second cache, which does its atomics one by one.
constexpr std::uint64_t slice_bytes = 512;
/// A table up to this size stays in the first cache from one work-group to the next.
constexpr double resident_table_bytes = 64 << 10;
/// What a compute unit's texture path filters in a cycle.
constexpr double pixels_per_pass = 4;
/// The cache lines that the first cache looks up in a cycle.
constexpr double lines_per_pass = 2;

double count_of(std::size_t count) { return static_cast<double>(count); }

double least_passes(const Request& request, const Units& words) {
  // Wide loads are held back by the path to the registers, even where all read one address.
  return count_of(std::max((words.size() + warp_size - 1) / warp_size, request.size / 8));
}

Units words_with_repeats(const Request& request) {
  Units words;
  for (const auto address : request.addresses) words.push_back(address / word_bytes);
  std::ranges::sort(words);
  return words;
}

bool is_merged(const Request& request, const MemoryCounter::Use& use) {
  return use.adds && llvm::is_splat(request.addresses);
}

}  // namespace

bool MemoryCounter::count(const Request& request, const Use& use, Counts& counts) {
  if (request.space == oclgrind::AddrSpaceLocal) {
    count_local(request, use, counts);
    return false;
  }
  if (use.is_constant) {
    ++counts.constant_requests;
    counts.constant_passes += count_of(units_of(request, std::max(request.size, word_bytes)).size());
    return false;
  }
  if (request.kind != MemoryAccess::Kind::atomic) return count_cached(request, use, counts);
  count_global_atomic(request, use, counts);
  return true;
}

void MemoryCounter::count_local(const Request& request, const Use& use, Counts& counts) {
  const auto words = units_of(request, word_bytes);
  if (request.kind == MemoryAccess::Kind::atomic) {
    ++counts.local_atomics;
    counts.local_atomic_passes += count_of(
        bank_passes(use.increments || is_merged(request, use) ? words : words_with_repeats(request)));
    return;
  }
  ++counts.local_requests;
  counts.bank_passes += std::max(count_of(bank_passes(words)), least_passes(request, words));
  counts.bank_passes_needed += least_passes(request, words);
}

// The second cache does one operation on each word of a sector in a pass.
void MemoryCounter::count_global_atomic(const Request& request, const Use& use, Counts& counts) {
  const auto words = is_merged(request, use) ? units_of(request, word_bytes) : words_with_repeats(request);
  std::map<std::uint64_t, double> passes_by_sector;
  for (const auto word : words) {
    auto& passes = passes_by_sector[word * word_bytes / sector_bytes];
    passes = std::max(passes, count_of(std::ranges::equal_range(words, word).size()));
  }
  ++counts.global_atomics;
  for (const auto& [sector, passes] : passes_by_sector) {
    counts.global_atomic_passes += passes;
    counts.l1_passes += passes;
    group_.atomic_passes[sector * sector_bytes / slice_bytes] += passes * use.weight;
    for (const bool is_write : {false, true}) note_burst(sector, is_write, use.weight, counts);
  }
}

MemoryCounter::Footprint* MemoryCounter::footprint_at(std::uint64_t address) {
  if (!global_memory_.isAddressValid(address)) return nullptr;
  const auto buffer = global_memory_.extractBuffer(address);
  auto& footprint = footprints_[buffer];
  footprint.use.buffer = buffer;
  footprint.use.size_bytes = count_of(global_memory_.getBuffer(address)->size);
  return &footprint;
}

void MemoryCounter::note_burst(std::uint64_t sector, bool is_write, double weight, Counts& counts) {
  const auto address = sector * sector_bytes;
  auto& line = lines_[sector / sectors_per_line];
  auto& touched = is_write ? line.written : line.read;
  const auto bit = static_cast<std::uint8_t>(1U << (address % cache_line_bytes / burst_bytes));
  if ((touched & bit) != 0) return;
  touched |= bit;
  auto* const footprint = footprint_at(address);
  if (footprint == nullptr) return;
  ++counts.first_bursts;
  (is_write ? footprint->use.written_bytes : footprint->use.read_bytes) += weight * burst_bytes;
  footprint->lowest = std::min(footprint->lowest, address);
  footprint->highest = std::max(footprint->highest, address);
}

bool MemoryCounter::count_cached(const Request& request, const Use& use, Counts& counts) {
  const bool is_private = request.space == oclgrind::AddrSpacePrivate;
  const bool is_write = request.kind == MemoryAccess::Kind::write;
  const auto sectors = units_of(request, sector_bytes);
  const auto words = units_of(request, word_bytes);
  const auto lines = count_of(units_of(request, cache_line_bytes).size());
  counts.l1_passes +=
      use.is_image
          ? count_of(request.addresses.size()) / pixels_per_pass
          : std::max({count_of(bank_passes(words)), least_passes(request, words), lines / lines_per_pass});
  if (is_private) {
    ++counts.private_requests;
  } else {
    const auto bytes = request.size < word_bytes ? units_of(request, 1).size() : words.size() * word_bytes;
    ++counts.global_requests;
    counts.sectors += count_of(sectors.size());
    // An image lies in tiles, which serve any direction.
    counts.sectors_needed +=
        count_of(use.is_image ? sectors.size() : (bytes + sector_bytes - 1) / sector_bytes);
    if (is_write) counts.partial_writes += count_of(sectors.size() - bytes / sector_bytes);
    const auto* const footprint = footprint_at(request.addresses.front());
    if (!is_write && footprint != nullptr && footprint->use.size_bytes <= resident_table_bytes) return false;
  }

  std::uint64_t latest_line = UINT64_MAX;
  for (const auto sector : sectors) {
    if (!is_private) note_burst(sector, is_write, use.weight, counts);
    // Private addresses are below those of any buffer, so the two do not mix.
    auto& line = lines_[sector / sectors_per_line];
    if (bytes_fetched_ - line.last_used > l1_bytes_) line.cached = 0;
    const auto bit = static_cast<std::uint8_t>(1U << (sector % sectors_per_line));
    const bool is_cached = (line.cached & bit) != 0;
    if (!is_cached) bytes_fetched_ += sector_bytes;
    line.cached |= bit;
    line.last_used = bytes_fetched_;
    // Every write goes through to the second cache.
    if (is_cached && !is_write) continue;
    ++counts.l2_sectors;
    if (std::exchange(latest_line, sector / sectors_per_line) != sector / sectors_per_line)
      ++counts.l2_requests;
  }
  return latest_line != UINT64_MAX;
}

void MemoryCounter::finish() {
  for (auto& [buffer, footprint] : footprints_) {
    if (footprint.lowest > footprint.highest) continue;
    footprint.use.span_bytes = count_of(footprint.highest - footprint.lowest);
    group_.buffers.push_back(footprint.use);
  }
}

}  // namespace clgauge::simulator
