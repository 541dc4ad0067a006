#include "clgauge/simulate/module/loop_analysis.hpp"

#include <set>
#include <span>

namespace clgauge::simulator {
namespace {

bool is_constant_integer(const llvm::Value* value) { return llvm::isa<llvm::ConstantInt>(value); }

const llvm::Value* without_casts(const llvm::Value* value) {
  while (const auto* const cast = llvm::dyn_cast<llvm::CastInst>(value)) value = cast->getOperand(0);
  return value;
}

/// Those of the loop's operations that `value` depends on, with itself.
std::vector<const llvm::Instruction*> inputs_in(const Loop& loop, const llvm::Value* value,
                                                const KernelCode& code) {
  std::vector<const llvm::Instruction*> inputs;
  std::set<std::uint32_t> seen;
  for (std::vector<std::uint32_t> open{code.id_of(value)}; !open.empty();) {
    const auto id = open.back();
    open.pop_back();
    if (!loop.holds(id) || !seen.insert(id).second) continue;
    const auto& operation = code.operations[id];
    inputs.push_back(operation.instruction);
    open.insert(open.end(), operation.operands.begin(), operation.operands.end());
  }
  return inputs;
}

/// What each round adds to it, if that is always the same.
const llvm::Value* step_of(const llvm::PHINode& phi, const Loop& loop, const llvm::Loop& source,
                           const KernelCode& code) {
  if (!phi.getType()->isIntOrPtrTy() || source.getLoopLatch() == nullptr) return nullptr;
  const auto* const next =
      llvm::dyn_cast<llvm::Instruction>(without_casts(phi.getIncomingValueForBlock(source.getLoopLatch())));
  const auto opcode = next != nullptr ? next->getOpcode() : 0;
  if (opcode != llvm::Instruction::Add && opcode != llvm::Instruction::Sub &&
      opcode != llvm::Instruction::GetElementPtr)
    return nullptr;
  const bool is_swapped = opcode == llvm::Instruction::Add && without_casts(next->getOperand(1)) == &phi;
  const auto* const step = next->getOperand(is_swapped ? 0 : 1);
  const auto varies = [](const llvm::Instruction* input) {
    return llvm::isa<llvm::PHINode>(input) || input->mayReadFromMemory();
  };
  const bool is_counter = without_casts(next->getOperand(is_swapped ? 1 : 0)) == &phi &&
                          llvm::none_of(inputs_in(loop, step, code), varies);
  return is_counter ? step : nullptr;
}

/// A comparison of integers in `condition`, which may join several, that depends on no memory and no float.
const llvm::ICmpInst* counted_test_in(const llvm::Value* condition, const Loop& loop,
                                      const KernelCode& code) {
  const auto* const part = llvm::dyn_cast<llvm::Instruction>(condition);
  if (part == nullptr || !loop.holds(code.id_of(part)) || !part->getType()->isIntegerTy(1)) return nullptr;
  if (const auto* const test = llvm::dyn_cast<llvm::ICmpInst>(part)) {
    const auto is_data = [](const llvm::Instruction* input) {
      return input->mayReadFromMemory() || input->getType()->isFPOrFPVectorTy();
    };
    return llvm::none_of(inputs_in(loop, test, code), is_data) ? test : nullptr;
  }
  if (!part->isBitwiseLogicOp() && !llvm::isa<llvm::SelectInst>(part)) return nullptr;
  for (const auto& operand : part->operands()) {
    if (const auto* const test = counted_test_in(operand, loop, code)) return test;
  }
  return nullptr;
}

// It takes a constant step to know the number of rounds. A loop over a grid, by get_global_size(), has none.
std::uint32_t unrolling_of(const Loop& loop, const llvm::Loop& source, const KernelCode& code) {
  if (!loop.is_counted || !source.isInnermost()) return 1;
  bool has_constant_length = llvm::any_of(loop.exit_test->operands(), is_constant_integer);
  for (const auto* const input : inputs_in(loop, loop.exit_test, code)) {
    const auto* const phi = llvm::dyn_cast<llvm::PHINode>(input);
    if (phi == nullptr) continue;
    const auto* const step =
        phi->getParent() == source.getHeader() ? step_of(*phi, loop, source, code) : nullptr;
    if (step == nullptr || !is_constant_integer(step)) return 1;
    has_constant_length = has_constant_length && llvm::any_of(phi->incoming_values(), is_constant_integer);
  }
  return has_constant_length ? 32 : 4;
}

}  // namespace

void analyse_loop(Loop& loop, const llvm::Loop& source, const llvm::DominatorTree& dominators,
                  const KernelCode& code) {
  for (const auto& phi : source.getHeader()->phis()) {
    if (step_of(phi, loop, source, code) != nullptr) loop.counters.push_back(&phi);
  }
  llvm::SmallVector<llvm::BasicBlock*> exits;
  source.getExitingBlocks(exits);
  for (const auto* const block : exits) {
    const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    if (loop.exit_test != nullptr || branch == nullptr || source.getLoopLatch() == nullptr ||
        !dominators.dominates(block, source.getLoopLatch()))
      continue;
    loop.exit_test = counted_test_in(branch->getCondition(), loop, code);
    loop.is_counted = exits.size() == 1 && loop.exit_test == branch->getCondition();
  }
  loop.unrolling = unrolling_of(loop, source, code);
}

std::vector<bool> find_data_dependence(const KernelCode& code) {
  const auto count = code.operations.size();
  std::vector<bool> is_data(count);
  std::vector<bool> depends(count);
  const auto is_data_at = [&](std::uint32_t id) { return id != none && is_data[id]; };
  // The operations before this one lie between a branch on data and the place where its paths meet.
  std::uint32_t guarded_until = 0;
  for (const auto& operation : code.operations) {
    const auto& instruction = *operation.instruction;
    if (operation.loop != none && code.loops[operation.loop].first == operation.id &&
        !code.loops[operation.loop].is_counted)
      guarded_until = std::max(guarded_until, code.loops[operation.loop].end);
    const auto* const phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
    const bool is_counter = phi != nullptr && operation.loop != none &&
                            llvm::is_contained(code.loops[operation.loop].counters, phi);
    const bool is_guarded = operation.id < guarded_until;
    is_data[operation.id] = is_guarded || instruction.mayReadFromMemory() ||
                            (phi != nullptr && !is_counter) || llvm::any_of(operation.operands, is_data_at);
    const bool skips_value = llvm::isa<llvm::StoreInst>(instruction) || operation.callee.startswith("vstore");
    depends[operation.id] =
        is_guarded || llvm::any_of(std::span(operation.operands).subspan(skips_value ? 1 : 0), is_data_at);
    if (instruction.isTerminator() && is_data[operation.id])
      guarded_until = std::max(guarded_until, operation.meeting_place);
  }
  return depends;
}

}  // namespace clgauge::simulator
