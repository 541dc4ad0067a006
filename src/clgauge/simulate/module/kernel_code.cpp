#include "clgauge/simulate/module/kernel_code.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>

#include <map>
#include <set>

namespace clgauge::simulator {
namespace {

std::vector<const llvm::BasicBlock*> blocks_in_order(const llvm::Function& kernel,
                                                     const llvm::LoopInfo& loops) {
  llvm::DenseMap<const llvm::BasicBlock*, std::size_t> ranks;
  std::map<std::vector<std::size_t>, const llvm::BasicBlock*> by_nesting;
  for (const auto* const block : llvm::ReversePostOrderTraversal<const llvm::Function*>(&kernel)) {
    std::vector<std::size_t> nesting{ranks.size()};
    ranks[block] = nesting.front();
    for (const auto* loop = loops.getLoopFor(block); loop != nullptr; loop = loop->getParentLoop())
      nesting.insert(nesting.begin(), ranks[loop->getHeader()]);
    by_nesting[nesting] = block;
  }
  std::vector<const llvm::BasicBlock*> blocks;
  blocks.reserve(by_nesting.size());
  for (const auto& entry : by_nesting) blocks.push_back(entry.second);
  return blocks;
}

llvm::StringRef callee_of(const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return {};
  auto name = call->getCalledOperand()->stripPointerCasts()->getName();
  std::size_t length = name.size();
  if (name.consume_front("_Z")) name.consumeInteger(10, length);
  return name.take_front(length);
}

const llvm::ICmpInst* exit_test_of(const llvm::Loop& loop) {
  const auto* const block = loop.getExitingBlock();
  const auto* const branch =
      block != nullptr ? llvm::dyn_cast<llvm::BranchInst>(block->getTerminator()) : nullptr;
  return branch != nullptr ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
}

}  // namespace

KernelCode::KernelCode(const llvm::Function& kernel) {
  const llvm::DominatorTree dominators(const_cast<llvm::Function&>(kernel));
  const llvm::LoopInfo loop_info(dominators);
  llvm::DenseMap<const llvm::Loop*, std::uint32_t> loop_ids{{nullptr, none}};
  for (const auto* const block : blocks_in_order(kernel, loop_info)) {
    const auto* const loop = loop_info.getLoopFor(block);
    auto id = static_cast<std::uint32_t>(operations.size());
    if (loop_info.isLoopHeader(block)) {
      loop_ids[loop] = static_cast<std::uint32_t>(loops.size());
      loops.push_back({loop_ids[loop->getParentLoop()], id, id, exit_test_of(*loop)});
    }
    for (const auto& instruction : *block) {
      ids_[&instruction] = id;
      operations.push_back({&instruction, id++, 0, loop_ids[loop], {}, callee_of(instruction)});
    }
    for (auto outer = loop_ids[loop]; outer != none; outer = loops[outer].parent) loops[outer].end = id;
  }
  for (auto& operation : operations) {
    for (const auto& operand : operation.instruction->operands())
      operation.operands.push_back(id_of(operand));
  }
  for (auto& loop : loops) loop.is_counted = loop.exit_test != nullptr && !depends_on_data(loop);
  find_lines();
  arguments_by_value =
      llvm::count_if(kernel.args(), [](const auto& argument) { return argument.hasByValAttr(); });
}

bool KernelCode::is_invariant(const Loop& loop, const llvm::Value* value) const {
  const auto id = id_of(value);
  if (!loop.holds(id)) return true;
  const auto& instruction = *operations[id].instruction;
  return !llvm::isa<llvm::PHINode>(instruction) && !instruction.mayReadFromMemory() &&
         llvm::all_of(instruction.operands(),
                      [&](const auto& operand) { return is_invariant(loop, operand); });
}

bool KernelCode::is_counter(const Loop& loop, const llvm::PHINode& phi) const {
  const auto without_casts = [](const llvm::Value* value) {
    while (const auto* const cast = llvm::dyn_cast<llvm::CastInst>(value)) value = cast->getOperand(0);
    return value;
  };
  return phi.getType()->isIntOrPtrTy() && llvm::all_of(phi.incoming_values(), [&](const llvm::Value* value) {
           if (!loop.holds(id_of(value))) return true;
           const auto* const step = llvm::dyn_cast<llvm::Instruction>(without_casts(value));
           const auto opcode = step != nullptr ? step->getOpcode() : 0;
           return (opcode == llvm::Instruction::Add || opcode == llvm::Instruction::Sub ||
                   opcode == llvm::Instruction::GetElementPtr) &&
                  without_casts(step->getOperand(0)) == &phi && is_invariant(loop, step->getOperand(1));
         });
}

bool KernelCode::depends_on_data(const Loop& loop) const {
  std::set<std::uint32_t> seen;
  for (std::vector<std::uint32_t> open{id_of(loop.exit_test)}; !open.empty();) {
    const auto id = open.back();
    open.pop_back();
    if (!loop.holds(id) || !seen.insert(id).second) continue;
    const auto& operation = operations[id];
    if (operation.instruction->mayReadFromMemory() || operation.instruction->getType()->isFPOrFPVectorTy())
      return true;
    open.insert(open.end(), operation.operands.begin(), operation.operands.end());
  }
  return false;
}

void KernelCode::find_lines() {
  std::map<FileLine, std::uint32_t> numbers;
  const auto number_of = [&](llvm::StringRef file, unsigned line) {
    const auto [entry, is_new] = numbers.try_emplace({file.str(), line}, lines.size());
    if (is_new) lines.push_back(entry->first);
    return entry->second;
  };
  const auto* const kernel = operations.front().instruction->getFunction()->getSubprogram();
  auto latest = number_of(kernel->getFilename(), kernel->getLine());
  // An instruction that the optimiser moved or merged has no line, and takes that of the next one.
  for (auto& operation : llvm::reverse(operations)) {
    const auto* const place = operation.instruction->getDebugLoc().get();
    if (place != nullptr && place->getLine() != 0) latest = number_of(place->getFilename(), place->getLine());
    operation.line = latest;
  }
}

}  // namespace clgauge::simulator
