#include "clgauge/simulate/module/intrinsics.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

#include "clgauge/simulate/module/oclgrind.hpp"

namespace clgauge::simulator {
namespace {

llvm::Constant* as_constant(llvm::Type* type, const oclgrind::TypedValue& value) {
  auto* const element = type->getScalarType();
  llvm::SmallVector<llvm::Constant*> lanes;
  for (unsigned lane = 0; lane < value.num; ++lane) {
    lanes.push_back(element->isIntegerTy() ? llvm::ConstantInt::get(element, value.getUInt(lane))
                                           : llvm::ConstantFP::get(element, value.getFloat(lane)));
  }
  return type->isVectorTy() ? llvm::ConstantVector::get(lanes) : lanes.front();
}

oclgrind::FatalError missing_function(const llvm::CallInst& call, const std::string& name) {
  const auto* const place = call.getDebugLoc().get();
  const auto where = place != nullptr ? ", which " + place->getFilename().str() + ':' +
                                            std::to_string(place->getLine()) + " calls"
                                      : "";
  return {"it has no function " + name + where, "", 0};
}

void refuse_call(oclgrind::WorkItem* /*item*/, const llvm::CallInst* call, const std::string& name,
                 const std::string& /*overload*/, oclgrind::TypedValue& /*result*/, void* /*unused*/) {
  throw missing_function(*call, name);
}

/// LLVM can work out any of them for constant operands.
void evaluate_intrinsic(oclgrind::WorkItem* item, const llvm::CallInst* call, const std::string& name,
                        const std::string& /*overload*/, oclgrind::TypedValue& result, void* /*unused*/) {
  if (call->getType()->isVoidTy()) return;
  llvm::SmallVector<llvm::Constant*> operands;
  for (const auto& operand : call->args()) {
    if (operand->getType()->isIntOrIntVectorTy() || operand->getType()->isFPOrFPVectorTy())
      operands.push_back(as_constant(operand->getType(), item->getOperand(operand)));
  }
  const auto* const value = operands.size() == call->arg_size()
                                ? llvm::ConstantFoldCall(call, call->getCalledFunction(), operands)
                                : nullptr;
  if (value == nullptr) throw missing_function(*call, name);
  oclgrind::getConstantData(result.data, value);
}

}  // namespace

void add_missing_intrinsics() {
  oclgrind::workItemPrefixBuiltins.emplace_back("llvm.",
                                                oclgrind::BuiltinFunction(evaluate_intrinsic, nullptr));
  // Or Oclgrind would refuse the whole kernel, and say why only on its standard error.
  oclgrind::workItemPrefixBuiltins.emplace_back("", oclgrind::BuiltinFunction(refuse_call, nullptr));
}

}  // namespace clgauge::simulator
