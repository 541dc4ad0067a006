#include "clgauge/simulate/module/prepare.hpp"

#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "clgauge/simulate/module/oclgrind.hpp"

namespace clgauge::simulator {
namespace {

// Without the passes that copy branches, after which the work-items of a warp would not meet again.
constexpr const char* optimising_passes =
    "function(sroa,early-cse<memssa>,simplifycfg,instcombine,loop-mssa(licm,loop-rotate,licm),"
    // An inner loop may get a constant length only once the outer one is unrolled.
    "repeat<3>(simplifycfg,instcombine,loop(loop-deletion,loop-unroll-full),sroa,gvn,sccp),"
    "instcombine,loop-mssa(licm),dse,adce,simplifycfg,instcombine,loop-simplify)";

void run_passes(llvm::Module& module, const char* passes) {
  // NVIDIA's compiler unrolls far more than LLVM's default, and so keeps small arrays in registers.
  // A loop that is only partly unrolled could never be unrolled whole later.
  static const bool has_set_options = [] {
    constexpr std::array words{"clgauge", "-unroll-threshold=2000", "-unroll-full-max-count=64",
                               "-unroll-max-count=1"};
    LLVMParseCommandLineOptions(words.size(), words.data(), "");
    return true;
  }();
  static_cast<void>(has_set_options);
  auto* const options = LLVMCreatePassBuilderOptions();
  llvm::cantFail(llvm::unwrap(LLVMRunPasses(llvm::wrap(&module), passes, nullptr, options)));
  LLVMDisposePassBuilderOptions(options);
}

void inline_functions(llvm::Module& module) {
  for (auto& function : module) {
    if (function.isDeclaration()) continue;
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
  run_passes(module, "always-inline");
}

/// Oclgrind misreads the scalars of a call such as clamp(int2, 0, 31), so they are made vectors.
void widen_scalar_bounds(llvm::Module& module) {
  for (auto& function : llvm::make_early_inc_range(module)) {
    auto* const type = llvm::dyn_cast<llvm::FixedVectorType>(function.getReturnType());
    if (type == nullptr || !function.getName().startswith("_Z5clamp") ||
        function.getArg(1)->getType() == type)
      continue;
    auto* const wide = llvm::Function::Create(llvm::FunctionType::get(type, {type, type, type}, false),
                                              function.getLinkage(), function.getName() + ".wide", module);
    wide->copyAttributesFrom(&function);
    wide->setAttributes(function.getAttributes()
                            .removeParamAttributes(module.getContext(), 1)
                            .removeParamAttributes(module.getContext(), 2));
    for (auto* const user : llvm::make_early_inc_range(function.users())) {
      auto* const call = llvm::cast<llvm::CallInst>(user);
      llvm::IRBuilder<> builder(call);
      for (const unsigned bound : {1, 2})
        call->setArgOperand(bound,
                            builder.CreateVectorSplat(type->getNumElements(), call->getArgOperand(bound)));
      call->setCalledFunction(wide);
      call->setAttributes(wide->getAttributes());
    }
  }
}

/// OpenCL's header declares sqrt() as it does barrier(), which keeps an optimiser from moving a call.
void mark_pure_builtins(llvm::Module& module) {
  for (auto& function : module) {
    if (!function.isDeclaration() || function.isIntrinsic() || !function.doesNotAccessMemory()) continue;
    function.setNotConvergent();
    // The others may be costly, and must stay behind their conditions.
    if (function.getName().contains("get_")) function.setSpeculatable();
    function.setDoesNotThrow();
    function.setWillReturn();
    for (auto* const user : function.users()) {
      if (auto* const call = llvm::dyn_cast<llvm::CallInst>(user)) call->setNotConvergent();
    }
  }
}

void optimise(llvm::Module& module) {
  mark_pure_builtins(module);
  // A GPU divides floats by way of the reciprocal, so a constant divisor costs nothing, and a fixed one
  // little.
  for (auto& function : module) {
    for (auto& instruction : llvm::instructions(function)) {
      if (instruction.getOpcode() == llvm::Instruction::FDiv &&
          instruction.getType()->getScalarType()->isFloatTy())
        instruction.setHasAllowReciprocal(true);
    }
  }
  // With no native widths the optimiser makes integers of odd sizes, which Oclgrind computes wrongly.
  const auto layout = module.getDataLayoutStr();
  module.setDataLayout(layout + "-n8:16:32:64");
  run_passes(module, optimising_passes);
  module.setDataLayout(layout);
}

/// Where the variable comes into being, which in a loop is once a round.
std::vector<llvm::Instruction*> starts_of_lifetime(llvm::Instruction& pointer) {
  std::vector<llvm::Instruction*> starts;
  for (auto* const user : pointer.users()) {
    const auto* const intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(user);
    if (intrinsic != nullptr && intrinsic->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
      starts.push_back(llvm::cast<llvm::Instruction>(user));
    if (auto* const cast = llvm::dyn_cast<llvm::BitCastInst>(user))
      std::ranges::copy(starts_of_lifetime(*cast), std::back_inserter(starts));
  }
  return starts;
}

/// Gives each variable a first value that the optimiser cannot see through, and the checker can recognise.
void mark_unassigned_variables(llvm::Function& function) {
  std::vector<llvm::AllocaInst*> variables;
  for (auto& instruction : llvm::instructions(function)) {
    auto* const variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable != nullptr && variable->getAllocatedType()->isSingleValueType() &&
        llvm::isAllocaPromotable(variable))
      variables.push_back(variable);
  }
  auto& context = function.getContext();
  for (auto* const variable : variables) {
    auto* const name = llvm::MDNode::get(context, llvm::MDString::get(context, variable->getName()));
    auto starts = starts_of_lifetime(*variable);
    if (starts.empty()) starts.push_back(variable);
    for (auto* const start : starts) {
      auto* const next = start->getNextNode();
      auto* const value =
          new llvm::FreezeInst(llvm::Constant::getNullValue(variable->getAllocatedType()), "", next);
      value->setMetadata(unassigned_mark, name);
      new llvm::StoreInst(value, variable, next);
    }
  }
}

void move_variables_out_of_memory(llvm::Module& module) {
  for (auto& function : module) mark_unassigned_variables(function);
  run_passes(module, "function(mem2reg,loop-simplify,lcssa)");
  for (auto& function : module) {
    for (auto& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (llvm::isa<llvm::FreezeInst>(instruction) && instruction.use_empty()) instruction.eraseFromParent();
    }
  }
}

}  // namespace

std::string prepare_bitcode(const std::string& bitcode, SimulationPurpose purpose) {
  llvm::LLVMContext context;
  const auto module = llvm::cantFail(llvm::parseBitcodeFile({bitcode, "kernel"}, context));
  inline_functions(*module);
  widen_scalar_bounds(*module);
  (purpose == SimulationPurpose::counting ? optimise : move_variables_out_of_memory)(*module);

  std::string prepared;
  llvm::raw_string_ostream stream(prepared);
  llvm::WriteBitcodeToFile(*module, stream);
  return stream.str();
}

}  // namespace clgauge::simulator
