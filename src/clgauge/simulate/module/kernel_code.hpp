#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <vector>

#include "clgauge/results/counts.hpp"

namespace clgauge::simulator {

/// Stands for no operation, no loop or no work-item.
inline constexpr std::uint32_t none = UINT32_MAX;

struct Operation {
  const llvm::Instruction* instruction = nullptr;
  /// Its own position in the code.
  std::uint32_t id = 0;
  std::uint32_t line = 0;
  /// The innermost.
  std::uint32_t loop = none;
  /// For each operand, the operation that computes it, or `none`.
  llvm::SmallVector<std::uint32_t, 3> operands;
  /// Of a call, without the types that mangling adds: "native_sin".
  llvm::StringRef callee;
  /// Of a branch: the first operation that all its paths lead to, or `none`.
  std::uint32_t meeting_place = none;
};

struct Loop {
  std::uint32_t parent = none;
  /// Its operations are those from `first` to before `end`.
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  /// The values to which each round adds the same amount.
  std::vector<const llvm::PHINode*> counters{};
  /// A comparison that may end any round, and that depends on no memory and no float. Null if there is none.
  const llvm::ICmpInst* exit_test = nullptr;
  /// That comparison is the only way out.
  bool is_counted = false;
  /// How many rounds share one test and branch, once a GPU's compiler has unrolled it.
  std::uint32_t unrolling = 1;

  bool is_counted_by(const llvm::Instruction& branch) const {
    return is_counted && branch.getOperand(0) == exit_test;
  }
  bool holds(std::uint32_t operation) const { return first <= operation && operation < end; }
};

/// A kernel's instructions, in an order that makes a warp's work-items meet again: a block comes after all
/// that lead to it, and after the whole of any loop that they are in.
class KernelCode {
 public:
  explicit KernelCode(const llvm::Function& kernel);

  /// `none` for an argument or a constant.
  std::uint32_t id_of(const llvm::Value* value) const {
    const auto found = ids_.find(value);
    return found == ids_.end() ? none : found->second;
  }
  const FileLine& line_of(std::uint32_t operation) const { return lines[operations[operation].line]; }

  /// Oclgrind copies these structs to the start of each work-item's private memory.
  std::size_t arguments_by_value = 0;
  std::vector<Operation> operations;
  std::vector<Loop> loops;
  std::vector<FileLine> lines;

 private:
  void find_lines();

  llvm::DenseMap<const llvm::Value*, std::uint32_t> ids_;
};

inline std::size_t elements_of(const llvm::Type* type) {
  const auto* const vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

/// get_global_id() and its like.
inline bool is_id_function(llvm::StringRef callee) { return callee.startswith("get_"); }

}  // namespace clgauge::simulator
