#include "clgauge/simulate/module/operation_costs.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>

#include "clgauge/simulate/module/builtin_costs.hpp"

namespace clgauge::simulator {
namespace {

using llvm::Instruction;

double lanes_of(const llvm::Type* type) { return static_cast<double>(elements_of(type)); }

bool only_moves_data(llvm::StringRef callee) {
  constexpr std::array prefixes{"vload",       "vstore",   "async_",     "prefetch",    "atom",
                                "shuffle",     "llvm.mem", "read_image", "write_image", "llvm.lifetime",
                                "llvm.assume", "llvm.exp", "__translate"};
  return is_id_function(callee) ||
         llvm::any_of(prefixes, [&](const char* prefix) { return callee.startswith(prefix); });
}

bool is_cheap_integer_step(const Instruction& instruction) {
  if (!instruction.getType()->isIntOrPtrTy()) return false;
  switch (instruction.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul:
    case Instruction::Shl:
    case Instruction::AShr:
    case Instruction::And:
    case Instruction::Or:
    case Instruction::PHI:
    case Instruction::GetElementPtr:
      return true;
    default:
      return instruction.isCast() && instruction.getOperand(0)->getType()->isIntOrPtrTy();
  }
}

/// Which operations only work out addresses, or count a loop's rounds. A GPU's compiler folds most of those
/// away however they are written, so each access pays a flat price in their place.
std::vector<bool> find_bookkeeping(const KernelCode& code) {
  std::vector<bool> is_bookkeeping;
  is_bookkeeping.reserve(code.operations.size());
  for (const auto& operation : code.operations)
    is_bookkeeping.push_back(is_cheap_integer_step(*operation.instruction));
  for (const auto& loop : code.loops) {
    if (loop.is_counted && code.id_of(loop.exit_test) != none)
      is_bookkeeping[code.id_of(loop.exit_test)] = true;
  }

  std::vector<std::uint32_t> needed;
  const auto need_operands = [&](const Operation& user) {
    const bool takes_address = user.callee.startswith("vload") || user.instruction->isTerminator();
    for (unsigned i = 0; i < user.operands.size(); ++i) {
      const auto id = user.operands[i];
      const bool is_address = takes_address || user.instruction->getOperand(i)->getType()->isPointerTy() ||
                              (user.callee.startswith("vstore") && i == 1);
      if (id == none || !is_bookkeeping[id] || is_address) continue;
      is_bookkeeping[id] = false;
      needed.push_back(id);
    }
  };
  for (const auto& operation : code.operations) {
    if (!is_bookkeeping[operation.id]) need_operands(operation);
  }
  while (!needed.empty()) {
    const auto id = needed.back();
    needed.pop_back();
    need_operands(code.operations[id]);
  }
  return is_bookkeeping;
}

/// Whether it becomes part of the one instruction that uses it, as a product does of a multiply-add.
bool merges_into_user(const Instruction& instruction) {
  if (!instruction.hasOneUse()) return false;
  const auto* const user = llvm::cast<Instruction>(instruction.user_back());
  const auto merges = [&](const llvm::Value* value) {
    const auto* const part = llvm::dyn_cast<Instruction>(value);
    if (part == nullptr || !part->hasOneUse()) return false;
    switch (user->getOpcode()) {
      case Instruction::FAdd:
      case Instruction::FSub:
        return part->getOpcode() == Instruction::FMul;
      case Instruction::Add:
        return part->getOpcode() == Instruction::Mul || part->getOpcode() == Instruction::Shl;
      default:
        return false;
    }
  };
  return merges(&instruction) && (user->getOperand(0) == &instruction || !merges(user->getOperand(0)));
}

/// One instruction does any logic of three values, or their sum, or the comparison and the choice of a
/// minimum.
std::vector<bool> find_absorbed(const KernelCode& code) {
  std::vector<bool> is_absorbed(code.operations.size());
  for (const auto& operation : llvm::reverse(code.operations)) {
    auto& root = const_cast<Instruction&>(*operation.instruction);
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    if (llvm::isa<llvm::SelectInst>(root) && operation.operands[0] != none &&
        llvm::matchSelectPattern(&root, left, right).Flavor != llvm::SPF_UNKNOWN &&
        root.getType()->isIntOrIntVectorTy())
      is_absorbed[operation.operands[0]] = root.getOperand(0)->hasOneUse();
    const auto is_like_root = [&](const Instruction& part) {
      return root.isBitwiseLogicOp()
                 ? part.isBitwiseLogicOp()
                 : root.getOpcode() == Instruction::Add && part.getOpcode() == Instruction::Add;
    };
    if (is_absorbed[operation.id] || !is_like_root(root)) continue;
    llvm::SmallSetVector<const llvm::Value*, 4> inputs(root.value_op_begin(), root.value_op_end());
    for (std::size_t i = 0; i < inputs.size();) {
      const auto* const part = llvm::dyn_cast<Instruction>(inputs[i++]);
      if (part == nullptr || !part->hasOneUse() || !is_like_root(*part)) continue;
      auto wider = inputs;
      wider.remove(part);
      for (const auto& operand : part->operands()) {
        const auto* const constant = llvm::dyn_cast<llvm::Constant>(operand);
        if (constant == nullptr || !constant->isAllOnesValue()) wider.insert(operand);
      }
      if (wider.size() > 3) continue;
      is_absorbed[code.id_of(part)] = true;
      inputs = wider;
      i = 0;
    }
  }
  return is_absorbed;
}

/// A GPU has no integer divider. It multiplies by a reciprocal, which a loop works out once if it can.
OperationCost division_cost(const KernelCode& code, const Operation& operation) {
  const auto& instruction = *operation.instruction;
  const bool is_signed =
      instruction.getOpcode() == Instruction::SDiv || instruction.getOpcode() == Instruction::SRem;
  const double words = instruction.getType()->getScalarSizeInBits() > 32 ? 2 : 1;
  if (llvm::isa<llvm::Constant>(instruction.getOperand(1))) return {.integer = 4 * words * words};
  const auto* const divisor = instruction.getOperand(1);
  const bool was_divided_by = llvm::any_of(divisor->users(), [&](const llvm::User* user) {
    return code.id_of(user) < operation.id && llvm::cast<Instruction>(user)->isIntDivRem();
  });
  const bool has_reciprocal =
      words == 1 && (was_divided_by ||
                     (operation.loop != none && !code.loops[operation.loop].holds(operation.operands[1])));
  return {.integer = ((has_reciprocal ? 8 : 14) + (is_signed ? 4 : 0)) * words,
          .special = has_reciprocal ? 0.0 : 3.0};
}

OperationCost conversion_cost(const llvm::Type& from, const llvm::Type& to) {
  if (from.isIntegerTy() && to.isIntegerTy()) return {};
  if (from.getScalarSizeInBits() == 64 || to.getScalarSizeInBits() == 64) return {.fp64_conversions = 1};
  return from.isIntegerTy() ? OperationCost{.integer = 1} : OperationCost{.special = 1};
}

OperationCost call_cost(const Operation& operation, bool has_fast_math) {
  const auto& call = *llvm::cast<llvm::CallInst>(operation.instruction);
  if (only_moves_data(operation.callee)) return {};
  if (call.arg_empty() || call.getType()->isVoidTy()) return {.control = 1};
  const auto* const type = call.getArgOperand(0)->getType();
  const auto cost = operation.callee.startswith("convert_")
                        ? conversion_cost(*type->getScalarType(), *call.getType()->getScalarType())
                        : builtin_cost(operation.callee, *type->getScalarType(), has_fast_math);
  return cost.times(std::max(lanes_of(type), lanes_of(call.getType())));
}

OperationCost branch_cost(const KernelCode& code, const Operation& operation) {
  if (operation.instruction->getNumSuccessors() < 2) return {};
  if (operation.loop == none || !code.loops[operation.loop].is_counted_by(*operation.instruction))
    return {.control = 1};
  return OperationCost{.integer = 2, .control = 1}.times(1.0 / code.loops[operation.loop].unrolling);
}

/// For one element.
OperationCost element_cost(const KernelCode& code, const Operation& operation, bool has_fast_math) {
  const auto& instruction = *operation.instruction;
  const auto& type = *instruction.getOperand(0)->getType()->getScalarType();
  switch (instruction.getOpcode()) {
    case Instruction::FDiv:
      return builtin_cost("divide", type, has_fast_math);
    case Instruction::FRem:
      return builtin_cost("fmod", type, has_fast_math);
    case Instruction::SDiv:
    case Instruction::UDiv:
    case Instruction::SRem:
    case Instruction::URem:
      return division_cost(code, operation);
    case Instruction::Select:
      return {.integer = instruction.getType()->getScalarSizeInBits() > 32 ? 2.0 : 1.0};
    case Instruction::BitCast:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
      return {};
    default:
      if (instruction.isCast()) return conversion_cost(type, *instruction.getType()->getScalarType());
      // Joining two conditions is part of the second comparison.
      if (merges_into_user(instruction) || type.isIntegerTy(1)) return {};
      if (instruction.getOpcode() == Instruction::Mul && type.isIntegerTy(64)) return {.integer = 4};
      return builtin_cost("arithmetic", type, has_fast_math);
  }
}

}  // namespace

std::vector<OperationCost> costs_of(const KernelCode& code, bool has_fast_math) {
  const auto is_bookkeeping = find_bookkeeping(code);
  const auto is_absorbed = find_absorbed(code);
  std::vector<OperationCost> costs(code.operations.size());
  for (const auto& operation : code.operations) {
    const auto& instruction = *operation.instruction;
    auto& cost = costs[operation.id];
    if (is_bookkeeping[operation.id] || is_absorbed[operation.id]) continue;
    if (instruction.isTerminator()) {
      cost = branch_cost(code, operation);
    } else if (llvm::isa<llvm::CallInst>(instruction)) {
      cost = call_cost(operation, has_fast_math);
    } else if (instruction.isBinaryOp() || instruction.isCast() ||
               llvm::isa<llvm::CmpInst, llvm::SelectInst>(instruction)) {
      cost = element_cost(code, operation, has_fast_math).times(lanes_of(instruction.getType()));
    }
  }
  return costs;
}

}  // namespace clgauge::simulator
