#include "clgauge/simulate/module/warp_clock.hpp"

namespace clgauge::simulator {

Delay WarpClock::operands_ready(const WarpStep& step) const {
  const auto& operation = step.operation;
  if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(operation.instruction)) {
    const auto* const from = step.items[std::countr_zero(step.lanes)]->getPreviousBlock();
    const auto id = operation.operands[phi->getBasicBlockIndex(from)];
    return id == none ? Delay() : ready_[id];
  }
  Delay latest;
  for (const auto id : operation.operands) {
    if (id != none) latest = std::max(latest, ready_[id]);
  }
  return latest;
}

Delay WarpClock::extend_to(const Delay& time) {
  const auto before = std::exchange(end_, std::max(end_, time));
  return end_ - before;
}

bool WarpClock::is_real_branch(const Operation& operation) {
  const auto& instruction = *operation.instruction;
  if (!instruction.isTerminator() || instruction.getNumSuccessors() < 2) return false;
  if (operation.loop == none || !code_->loops[operation.loop].is_counted_by(instruction)) return true;
  return ++rounds_[operation.loop] % code_->loops[operation.loop].unrolling == 0;
}

Delay WarpClock::execute(const WarpStep& step, const Timing& timing) {
  auto start = std::max(earliest_start_, operands_ready(step));
  if (timing.reads_global) start = std::max(start, last_store_);
  if (timing.writes_global) last_store_ = std::max(last_store_, start);
  if (timing.latency.misses > 0) {
    auto& oldest = recent_misses_[misses_++ % recent_misses_.size()];
    earliest_start_ = std::max(earliest_start_, oldest);
    start = std::max(start, oldest);
    oldest = start + timing.latency;
  }
  const auto done = ready_[step.operation.id] = start + timing.latency;

  earliest_start_.cycles += timing.busy;
  last_start_ = std::max(last_start_, start);
  if (is_real_branch(step.operation)) earliest_start_ = std::max({earliest_start_, last_start_, done});
  return extend_to(std::max(done, earliest_start_));
}

Delay WarpClock::wait_until(const Delay& time) {
  earliest_start_ = time;
  return extend_to(time);
}

}  // namespace clgauge::simulator
