#include "clgauge/simulate/module/counter.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <optional>

#include "clgauge/simulate/module/buffers.hpp"
#include "clgauge/simulate/module/loop_analysis.hpp"
#include "clgauge/simulate/module/memory_counter.hpp"
#include "clgauge/simulate/module/operation_costs.hpp"
#include "clgauge/simulate/module/warp_clock.hpp"

namespace clgauge::simulator {
namespace {

// Latencies in cycles.
constexpr double arithmetic_latency = 4;
constexpr double special_latency = 18;
constexpr double branch_latency = 12;
constexpr double on_chip_latency = 30;
constexpr double barrier_latency = 30;

/// Beside its own instruction, an access to global memory needs about one for its address.
constexpr double address_instructions = 1;

/// Work-groups that all do the same need no large sample.
constexpr std::size_t groups_if_uniform = 8;
constexpr std::size_t least_warps = 64;
constexpr std::size_t most_groups = 256;

/// The widest that one instruction moves for a work-item. vload4() of floats promises only a float's
/// alignment.
std::uint64_t widest_access(const Operation& operation) {
  constexpr std::uint64_t widest = 16;
  const auto& instruction = *operation.instruction;
  std::uint64_t alignment = widest;
  if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) alignment = load->getAlignment();
  if (const auto* const store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    alignment = store->getAlignment();
  if (const auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
    alignment = block->getDestAlignment();
  if (const auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction))
    alignment = std::min<std::uint64_t>(alignment, copy->getSourceAlignment());
  if (operation.callee.startswith("vload")) alignment = instruction.getType()->getScalarSizeInBits() / 8;
  if (operation.callee.startswith("vstore"))
    alignment = instruction.getOperand(0)->getType()->getScalarSizeInBits() / 8;
  return std::clamp<std::uint64_t>(alignment, 1, widest);
}

MemoryCounter::Use use_of(const Operation& operation, double weight) {
  // Only the program's own arrays are in the constant cache. A `constant` argument is read like any buffer.
  const auto is_constant = [](const llvm::Value* operand) {
    const auto* const array = llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(operand));
    return array != nullptr && array->getAddressSpace() == oclgrind::AddrSpaceConstant;
  };
  const auto callee = operation.callee;
  const bool is_image = callee.contains("_image");
  const bool increments = callee.endswith("_inc");
  return {!is_image && llvm::any_of(operation.instruction->operands(), is_constant), is_image,
          increments || callee.endswith("_add") || callee.endswith("_sub") || callee.endswith("_dec"),
          increments, weight};
}

/// Oclgrind reads a pixel's channels one by one, and a GPU all that it needs at once.
std::vector<MemoryAccess> whole_pixels(std::span<const MemoryAccess> accesses) {
  std::vector<MemoryAccess> pixels;
  for (const auto& access : accesses) {
    if (pixels.empty() || pixels.back().item != access.item) {
      pixels.push_back(access);
    } else if (access.address == pixels.back().address + pixels.back().size && pixels.back().size < 16) {
      pixels.back().size += access.size;
    }
  }
  return pixels;
}

class Counter : public Observer {
 public:
  Counter(const oclgrind::KernelInvocation& launch, const KernelCode& code, const LaunchRequest& request,
          LaunchOutcome& outcome)
      : launch_(launch),
        code_(code),
        request_(request),
        outcome_(outcome),
        costs_(costs_of(code, request.has_fast_math)),
        depends_on_data_(find_data_dependence(code)),
        has_run_(code.operations.size()) {}

  void begin_group(std::span<oclgrind::WorkItem* const> items) override {
    buffers_.emplace(launch_, code_, items);
    memory_.emplace(*launch_.getContext()->getGlobalMemory(), request_.l1_bytes,
                    outcome_.groups.emplace_back());
    clocks_.assign((items.size() + warp_size - 1) / warp_size, WarpClock(code_));
    by_line_.assign(code_.lines.size(), {});
    bytes_left_out_ = 0;
  }

  void executed(const WarpStep& step) override {
    has_run_[step.operation.id] = true;
    const auto& cost = costs_[step.operation.id];
    Counts counts{.instructions = cost.total(),
                  .fp32 = cost.fp32,
                  .fp64 = cost.fp64,
                  .integer = cost.integer,
                  .special = cost.special,
                  .fp64_conversions = cost.fp64_conversions};
    // About half of a long function's steps wait for the one before.
    const double simple_steps = cost.fp32 + cost.integer + 2 * cost.fp64;
    WarpClock::Timing timing{
        0,
        {arithmetic_latency * std::min(simple_steps, (simple_steps + 1) / 2) + branch_latency * cost.control +
         special_latency * (cost.special + cost.fp64_conversions)}};
    if (!step.accesses.empty()) count_accesses(step, counts, timing);
    timing.busy = counts.instructions;

    if (step.operation.instruction->isTerminator() && step.operation.instruction->getNumSuccessors() > 1) {
      counts.branches = 1;
      counts.divergent_branches = step.diverges ? 1 : 0;
    }
    const auto present = static_cast<double>(step.items.size());
    counts.idle_instructions = counts.instructions * (present - std::popcount(step.lanes)) / warp_size;
    counts.unfilled_instructions = counts.instructions * (1 - present / warp_size);
    auto& line = by_line_[step.operation.line];
    line.add(counts, step.weight);
    add_wait(line, clocks_[step.warp].execute(step, timing), step.weight);
  }

  void passed_barrier(const Operation& barrier, std::uint32_t /*fences*/,
                      std::span<const MemoryAccess> copies, double weight) override {
    auto& line = by_line_[barrier.line];
    line.barriers += weight * static_cast<double>(clocks_.size());
    count_copies(copies, weight, line);
    const auto end = latest_end() + Delay{barrier_latency, copies.empty() ? 0.0 : 1.0};
    for (auto& clock : clocks_) add_wait(line, clock.wait_until(end), weight);
  }

  // A GPU lets the others go on, as where some work-items returned early.
  bool diverged_at_barrier(const Operation& /*barrier*/, std::size_t /*arrived*/) override { return true; }
  void objected(const Operation& /*operation*/, std::uint32_t /*item*/, std::string_view /*text*/) override {}

  void skipped_rounds(const Loop& /*loop*/, std::uint32_t /*warp*/) override {
    has_skipped_ = true;
    memory_->pass_bytes(std::exchange(bytes_left_out_, 0));
  }

  void end_group() override {
    // A work-group keeps its place until its last warp ends.
    const auto end = latest_end();
    for (auto& clock : clocks_) add_wait(by_line_[code_.operations.back().line], clock.wait_until(end), 1);
    memory_->finish();
    double work = 0;
    for (std::size_t line = 0; line < by_line_.size(); ++line) {
      const auto& counts = by_line_[line];
      if (counts.instructions > 0 || counts.wait_cycles != 0) outcome_.groups.back().by_line[line] = counts;
      work += counts.instructions + counts.sectors + counts.bank_passes + counts.global_atomic_passes;
    }
    work_by_group_.push_back(work);
  }

  bool has_seen_enough() const override {
    const auto groups = work_by_group_.size();
    if (groups < groups_if_uniform || groups * clocks_.size() < least_warps) return false;
    // The first and the last stand only for themselves.
    const auto [least, most] = std::ranges::minmax(std::span(work_by_group_).subspan(2));
    // Code that has not run may be what a rare work-group, or a rare round, does.
    return (most <= least * 1.01 && !llvm::is_contained(has_run_, false)) || groups >= most_groups;
  }

 private:
  static void add_wait(Counts& line, const Delay& delay, double weight) {
    line.wait_cycles += delay.cycles * weight;
    line.wait_misses += delay.misses * weight;
  }

  Delay latest_end() const { return std::ranges::max_element(clocks_, std::less(), &WarpClock::end)->end(); }

  void count_accesses(const WarpStep& step, Counts& counts, WarpClock::Timing& timing) {
    const auto use = use_of(step.operation, step.weight);
    const auto pixels = use.is_image ? whole_pixels(step.accesses) : std::vector<MemoryAccess>();
    const double fetched = memory_->bytes_fetched();
    for (const auto& request :
         requests_of(use.is_image ? pixels : step.accesses, widest_access(step.operation))) {
      const bool misses = memory_->count(request, use, counts);
      const bool is_global = request.space == oclgrind::AddrSpaceGlobal && !use.is_constant;
      const bool is_write = request.kind == MemoryAccess::Kind::write;
      counts.instructions += 1 + (is_global ? address_instructions : 0);
      timing.reads_global = timing.reads_global || (is_global && !is_write);
      timing.writes_global = timing.writes_global || (is_global && is_write);
      const bool is_awaited =
          request.kind == MemoryAccess::Kind::read || (!is_write && !step.operation.instruction->use_empty());
      if (is_awaited)
        timing.latency = std::max(timing.latency, misses ? Delay{0, 1} : Delay{on_chip_latency});
    }
    // Each pass of a request takes two cycles on its way back.
    timing.latency.cycles +=
        2 * (counts.l1_passes + counts.bank_passes + counts.constant_passes + counts.local_atomic_passes);
    bytes_left_out_ += (memory_->bytes_fetched() - fetched) * (step.weight - 1);
    note_stray_access(step);
  }

  /// They come as a read and a write for each element, and are counted as if 32 work-items shared them.
  void count_copies(std::span<const MemoryAccess> copies, double weight, Counts& line) {
    for (std::size_t first = 0; first < copies.size(); first += 2 * warp_size) {
      const auto part = copies.subspan(first, std::min(2 * warp_size, copies.size() - first));
      std::vector<MemoryAccess> shared(part.begin(), part.end());
      for (std::size_t i = 0; i < shared.size(); ++i) shared[i].item = static_cast<std::uint32_t>(i / 2);
      Counts counts;
      for (const auto& request : requests_of(shared, 16)) {
        memory_->count(request, {.weight = weight}, counts);
        ++counts.instructions;
      }
      line.add(counts, weight);
    }
  }

  /// A real run fails on a stray write, so an estimate must not pass. It survives a stray read.
  void note_stray_access(const WarpStep& step) {
    if (depends_on_data_[step.operation.id] && (has_skipped_ || !request_.unknown.empty())) return;
    for (const auto& access : step.accesses) {
      auto& found = access.kind == MemoryAccess::Kind::read ? outcome_.stray_reads : outcome_.faults;
      if (!found.empty() || access.space() != oclgrind::AddrSpaceGlobal || access.is_valid()) continue;
      found.push_back({KernelFault::Kind::out_of_bounds,
                       code_.line_of(step.operation.id),
                       {},
                       buffers_->describe_stray(access)});
    }
  }

  const oclgrind::KernelInvocation& launch_;
  const KernelCode& code_;
  const LaunchRequest& request_;
  LaunchOutcome& outcome_;
  std::vector<OperationCost> costs_;
  /// These two are by operation.
  std::vector<bool> depends_on_data_;
  std::vector<bool> has_run_;
  std::vector<double> work_by_group_;
  bool has_skipped_ = false;

  std::optional<Buffers> buffers_;
  std::optional<MemoryCounter> memory_;
  std::vector<WarpClock> clocks_;
  std::vector<Counts> by_line_;
  double bytes_left_out_ = 0;
};

}  // namespace

std::unique_ptr<Observer> make_counter(const oclgrind::KernelInvocation& launch, const KernelCode& code,
                                       const LaunchRequest& request, LaunchOutcome& outcome) {
  return std::make_unique<Counter>(launch, code, request, outcome);
}

}  // namespace clgauge::simulator
