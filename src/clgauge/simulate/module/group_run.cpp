#include "clgauge/simulate/module/group_run.hpp"

#include <algorithm>

namespace clgauge::simulator {
namespace {

/// Oclgrind takes as long to write out a complaint as to execute this many instructions.
constexpr double instructions_per_complaint = 2000;

std::vector<oclgrind::WorkItem*> items_in(const oclgrind::WorkGroup& group) {
  const auto size = group.getGroupSize();
  std::vector<oclgrind::WorkItem*> items(size.x * size.y * size.z);
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = group.getWorkItem({i, size});
  return items;
}

}  // namespace

GroupRun::GroupRun(const oclgrind::KernelInvocation& launch, oclgrind::Size3 id, const KernelCode& code,
                   GroupLimits limits, Observer& observer)
    : code_(code),
      limits_(limits),
      observer_(observer),
      group_(&launch, id),
      items_(items_in(group_)),
      positions_(items_.size(), 0),
      warps_(static_cast<std::uint32_t>((items_.size() + warp_size - 1) / warp_size)),
      skipper_(code, warps_, limits.skipping),
      // Making a work-item takes about as long as ten instructions.
      instructions_(10.0 * static_cast<double>(items_.size())) {}

std::span<oclgrind::WorkItem* const> GroupRun::items_of(std::uint32_t warp) const {
  const auto rest = std::span(items_).subspan(warp * warp_size);
  return rest.first(std::min(rest.size(), warp_size));
}

void GroupRun::accessed(const oclgrind::Memory* memory, MemoryAccess::Kind kind, std::size_t address,
                        std::size_t size, const std::uint8_t* data) {
  auto& access = accesses_.emplace_back();
  access.memory = memory;
  access.address = address;
  access.size = static_cast<std::uint32_t>(size);
  access.kind = kind;
  access.item = item_;
  if (data != nullptr) std::copy_n(data, std::min(size, access.data.size()), access.data.begin());
}

void GroupRun::objected(std::string_view complaint) {
  instructions_ += instructions_per_complaint;
  // pass_barrier() reports these.
  if (complaint.find("(barrier)") == std::string_view::npos)
    observer_.objected(*operation_, item_, complaint);
}

void GroupRun::enter_block(const Operation& first, std::uint32_t warp, Lanes lanes) {
  if (first.loop == none || code_.loops[first.loop].first != first.id) return;
  const auto& loop = code_.loops[first.loop];
  const auto items = items_of(warp);
  const bool is_first =
      !loop.holds(code_.id_of(&items[std::countr_zero(lanes)]->getPreviousBlock()->front()));
  if (!skipper_.start_round(first.loop, warp, is_first, lanes, items, instructions_)) return;
  skipped_rounds_ = true;
  observer_.skipped_rounds(loop, warp);
}

bool GroupRun::note_positions(std::uint32_t warp, Lanes lanes) {
  const auto items = items_of(warp);
  const auto positions = std::span(positions_).subspan(warp * warp_size);
  bool diverges = false;
  for_each_lane(lanes, [&](std::uint32_t lane) {
    const bool is_ready = items[lane]->getState() == oclgrind::WorkItem::READY;
    positions[lane] = is_ready ? code_.id_of(items[lane]->getCurrentInstruction()) : none;
    diverges = diverges || positions[lane] != positions[std::countr_zero(lanes)];
  });
  return diverges;
}

bool GroupRun::advance(std::uint32_t warp) {
  const auto items = items_of(warp);
  const auto positions = std::span(positions_).subspan(warp * warp_size, items.size());
  const auto start = std::ranges::min(positions);
  if (start == none) return false;
  Lanes lanes = 0;
  for (std::size_t lane = 0; lane < items.size(); ++lane) lanes |= Lanes{positions[lane] == start} << lane;

  enter_block(code_.operations[start], warp, lanes);
  const double weight = skipper_.weight(code_.operations[start].loop, warp);
  for (auto id = start;; ++id) {
    operation_ = &code_.operations[id];
    accesses_.clear();
    auto state = oclgrind::WorkItem::READY;
    for_each_lane(lanes, [&](std::uint32_t lane) {
      item_ = warp * static_cast<std::uint32_t>(warp_size) + lane;
      state = items[lane]->step();
    });
    instructions_ += std::popcount(lanes) + static_cast<double>(accesses_.size());
    const bool is_last = state != oclgrind::WorkItem::READY || operation_->instruction->isTerminator();
    const bool diverges = is_last && note_positions(warp, lanes);
    observer_.executed({*operation_, warp, lanes, items, accesses_, weight, diverges});
    if (is_last) return true;
  }
}

bool GroupRun::pass_barrier() {
  const auto* const barrier = group_.getCurrentBarrier();
  operation_ = &code_.operations[code_.id_of(barrier)];
  const auto arrived = static_cast<std::size_t>(std::ranges::count_if(items_, [&](const auto* item) {
    return item->getState() == oclgrind::WorkItem::BARRIER &&
           item->getCurrentInstruction() == barrier->getNextNode();
  }));
  if (arrived != items_.size() && !observer_.diverged_at_barrier(*operation_, arrived)) return false;

  item_ = none;
  accesses_.clear();
  group_.clearBarrier();
  observer_.passed_barrier(*operation_, fences_, accesses_, skipper_.weight(operation_->loop, 0));
  for (std::uint32_t warp = 0; warp < warps_; ++warp)
    note_positions(warp, static_cast<Lanes>((std::uint64_t{1} << items_of(warp).size()) - 1));
  return true;
}

bool GroupRun::run() {
  observer_.begin_group(items_);
  bool is_running = true;
  while (is_running && instructions_ < limits_.most_instructions) {
    is_running = false;
    for (std::uint32_t warp = 0; warp < warps_; ++warp) is_running = advance(warp) || is_running;
    if (!is_running && group_.hasBarrier()) is_running = pass_barrier();
  }
  observer_.end_group();
  return !is_running;
}

}  // namespace clgauge::simulator
