// How doubt passes from operands to results. value_tracker_memory.cpp has how it passes through memory.

#include "clgauge/simulate/module/value_tracker.hpp"

#include <llvm/IR/Metadata.h>

#include "clgauge/simulate/module/prepare.hpp"

namespace clgauge::simulator {
namespace {

/// With all elements in doubt if any is.
Doubt as_a_whole(Doubt doubt) {
  if (doubt.unset != 0) doubt.unset = UINT16_MAX;
  return doubt;
}

Doubt element_moved(Doubt doubt, std::size_t from, std::size_t to) {
  doubt.unset = static_cast<std::uint16_t>((doubt.unset >> (from % 16) & 1U) << (to % 16));
  return doubt;
}

/// Which bits or elements these keep is not followed, so they pass on only a value that is wholly unset.
bool may_drop_unset_parts(const Operation& operation) {
  const auto& instruction = *operation.instruction;
  // As in word = (word & ~mask) | part, or a bit field.
  if (instruction.getOpcode() == llvm::Instruction::And)
    return instruction.hasOneUse() &&
           llvm::cast<llvm::Instruction>(instruction.user_back())->getOpcode() == llvm::Instruction::Or;
  return operation.callee.startswith("shuffle") ||
         (llvm::isa<llvm::BitCastInst>(instruction) &&
          elements_of(instruction.getType()) != elements_of(instruction.getOperand(0)->getType()));
}

}  // namespace

void ValueTracker::begin_group(std::size_t items) {
  items_.assign(items, Item());
  arrays_.clear();
  distrusts_arrays_ = false;
}

void ValueTracker::skip_rounds(const Loop& loop, std::uint32_t first_item, std::size_t items) {
  distrust_memory();
  // The counters of a loop are moved on rightly.
  for (const auto& phi : code_.operations[loop.first].instruction->getParent()->phis()) {
    for (const auto& value : phi.incoming_values()) {
      const auto id = code_.id_of(value);
      if (!loop.holds(id) || llvm::is_contained(loop.counters, &phi)) continue;
      for (auto& item : std::span(items_).subspan(first_item, items)) {
        auto& doubt = item.doubts[id];
        doubt.is_unknown = true;
        // A round that was left out may have assigned a variable. A sum that began unset stays so.
        if (doubt.unset != 0 && origins_[doubt.origin].operation == none) doubt.unset = 0;
      }
    }
  }
}

std::uint32_t ValueTracker::add_origin(std::uint32_t operation, std::uint32_t variable,
                                       const std::function<std::string()>& name) {
  const auto [entry, is_new] = origin_numbers_.try_emplace({operation, variable}, origins_.size());
  if (is_new) origins_.push_back({operation, name()});
  return entry->second;
}

Doubt ValueTracker::operand(const Item& item, const Operation& operation, std::size_t position) {
  if (item.doubts.empty() || operation.operands[position] == none) return {};
  auto doubt = item.doubts.lookup(operation.operands[position]);
  const bool reads_it = !llvm::isa<llvm::PHINode, llvm::InsertElementInst>(operation.instruction);
  if (doubt.unset != 0 && origins_[doubt.origin].operation == none && reads_it)
    doubt.origin = add_origin(operation.id, doubt.origin, [&] { return origins_[doubt.origin].name; });
  return doubt;
}

Doubt ValueTracker::all_operands(const Item& item, const Operation& operation) {
  Doubt all;
  const auto elements = elements_of(operation.instruction->getType());
  for (unsigned i = 0; i < operation.operands.size(); ++i) {
    const auto doubt = operand(item, operation, i);
    const bool goes_by_element = elements_of(operation.instruction->getOperand(i)->getType()) == elements;
    all |= goes_by_element ? doubt : as_a_whole(doubt);
  }
  return all;
}

Doubt ValueTracker::rearranged(const Operation& operation, const oclgrind::WorkItem& item,
                               const Item& state) {
  const auto& instruction = *operation.instruction;
  const auto first = operand(state, operation, 0);
  const auto index = [&](unsigned position) {
    return item.getOperand(instruction.getOperand(position)).getUInt();
  };
  if (llvm::isa<llvm::ExtractElementInst>(instruction)) return element_moved(first, index(1), 0);

  const auto second = operand(state, operation, 1);
  Doubt result;
  for (std::size_t i = 0; i < elements_of(instruction.getType()); ++i) {
    if (const auto* const shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
      const auto from = shuffle->getMaskValue(static_cast<unsigned>(i));
      const auto width = static_cast<int>(elements_of(instruction.getOperand(0)->getType()));
      if (from >= 0) result |= element_moved(from < width ? first : second, from % width, i);
    } else {
      result |= i == index(2) ? element_moved(second, 0, i) : element_moved(first, i, i);
    }
  }
  return result;
}

Doubt ValueTracker::result_of(const Operation& operation, const oclgrind::WorkItem& item, const Item& state) {
  const auto& instruction = *operation.instruction;
  if (llvm::isa<llvm::FreezeInst>(instruction)) {
    const auto* const mark = instruction.getMetadata(unassigned_mark);
    if (mark == nullptr) return all_operands(state, operation);
    const auto name = llvm::cast<llvm::MDString>(mark->getOperand(0))->getString().split('.').first;
    return {UINT16_MAX, false, add_origin(none, operation.id, [&] { return name.str(); })};
  }
  if (state.doubts.empty()) return {};
  if (llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst, llvm::ShuffleVectorInst>(instruction))
    return rearranged(operation, item, state);
  if (may_drop_unset_parts(operation)) {
    auto result = all_operands(state, operation);
    const auto all = (1U << elements_of(instruction.getOperand(0)->getType())) - 1;
    if (instruction.isBinaryOp() || (operand(state, operation, 0).unset & all) != all) result.unset = 0;
    return result;
  }
  const bool is_select = llvm::isa<llvm::SelectInst>(instruction);
  if (!is_select && operation.callee != "select") return all_operands(state, operation);

  // Only the value that is chosen matters. select(a, b, c) tests a vector's top bits.
  const unsigned condition_at = is_select ? 0 : 2;
  const auto condition = item.getOperand(instruction.getOperand(condition_at));
  auto result = operand(state, operation, condition_at);
  if (condition.num == 1) result = as_a_whole(result);
  for (unsigned i = 0; i < elements_of(instruction.getType()); ++i) {
    const bool holds = is_select || condition.num == 1 ? condition.getUInt(i % condition.num) != 0
                                                       : condition.getSInt(i) < 0;
    result |= element_moved(operand(state, operation, holds ? 1 : 2 - condition_at), i, i);
  }
  return result;
}

ValueTracker::Finding ValueTracker::execute(const Operation& operation, const oclgrind::WorkItem& item,
                                            std::uint32_t index, std::span<const MemoryAccess> accesses) {
  auto& state = items_[index];
  const auto keep = [&](std::uint32_t id, Doubt doubt) {
    if (doubt) {
      state.doubts[id] = doubt;
    } else if (!state.doubts.empty()) {
      state.doubts.erase(id);
    }
  };
  const auto& instruction = *operation.instruction;
  if (const auto* const phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    if (!state.doubts.empty())
      state.phis.emplace_back(operation.id,
                              operand(state, operation, phi->getBasicBlockIndex(item.getPreviousBlock())));
    return {};
  }
  for (const auto& [id, doubt] : state.phis) keep(id, doubt);
  state.phis.clear();

  Finding finding;
  if (instruction.isTerminator()) {
    if (instruction.getNumSuccessors() > 1) finding.decision = operand(state, operation, 0);
    return finding;
  }
  Doubt result;
  if (accesses.empty()) {
    result = result_of(operation, item, state);
  } else {
    finding.decision = address_of(state, operation);
    result.is_unknown = finding.decision.is_unknown;
    access_memory(operation, state, accesses, result, finding.output);
  }
  result.unset &= static_cast<std::uint16_t>((1U << elements_of(instruction.getType())) - 1);
  keep(operation.id, result);
  return finding;
}

}  // namespace clgauge::simulator
