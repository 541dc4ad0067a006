#include "clgauge/simulate/module/kernel_code.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>

#include <map>

#include "clgauge/simulate/module/loop_analysis.hpp"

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
      loops.push_back({loop_ids[loop->getParentLoop()], id, id});
    }
    for (const auto& instruction : *block) {
      ids_[&instruction] = id;
      operations.push_back({&instruction, id++, 0, loop_ids[loop], {}, callee_of(instruction)});
    }
    for (auto outer = loop_ids[loop]; outer != none; outer = loops[outer].parent) loops[outer].end = id;
  }
  const llvm::PostDominatorTree later_blocks(const_cast<llvm::Function&>(kernel));
  for (auto& operation : operations) {
    for (const auto& operand : operation.instruction->operands())
      operation.operands.push_back(id_of(operand));
    if (!operation.instruction->isTerminator()) continue;
    if (const auto* const block =
            later_blocks.getNode(operation.instruction->getParent())->getIDom()->getBlock())
      operation.meeting_place = id_of(&block->front());
  }
  for (const auto* const loop : loop_info.getLoopsInPreorder())
    analyse_loop(loops[loop_ids[loop]], *loop, dominators, *this);
  find_lines();
  arguments_by_value =
      llvm::count_if(kernel.args(), [](const auto& argument) { return argument.hasByValAttr(); });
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
